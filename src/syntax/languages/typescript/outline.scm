(abstract_method_signature name: (_) @name) @function
(public_field_definition
  name: (_) @name
  value: [
    (arrow_function body: (_) @body)
    (function_expression body: (_) @body)
    (generator_function body: (_) @body)
  ]) @function

(abstract_class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(type_alias_declaration name: (_) @name) @type
(internal_module name: (_) @name) @module

(public_field_definition name: (_) @name) @member
(property_signature name: (_) @name) @member
; In a class, a signature is only an overload of the method that follows it.
(interface_body (method_signature name: (_) @name) @member)
(object_type (method_signature name: (_) @name) @member)

(formal_parameters (_ pattern: (_) @parameter.name value: (_)? @parameter.default) @parameter)
