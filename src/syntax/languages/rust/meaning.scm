((attribute_item (attribute . (identifier) @_name)) @switch (#eq? @_name "cfg"))
((inner_attribute_item (attribute . (identifier) @_name)) @switch.parent (#eq? @_name "cfg"))

(enum_variant !body !value) @counted
