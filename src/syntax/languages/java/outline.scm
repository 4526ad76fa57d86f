; What is declared in a block is local, and so are the members of a class there.
([
  (method_declaration name: (identifier) @name body: (block)? @body)
  (constructor_declaration name: (identifier) @name body: (constructor_body) @body)
  (compact_constructor_declaration name: (identifier) @name body: (block) @body)
  (annotation_type_element_declaration name: (identifier) @name)
  (static_initializer "static" @name (block) @body)
 ] @function
 (#set! outside "block constructor_body"))

([
  (class_declaration name: (identifier) @name)
  (interface_declaration name: (identifier) @name)
  (enum_declaration name: (identifier) @name)
  (record_declaration name: (identifier) @name)
  (annotation_type_declaration name: (identifier) @name)
 ] @type
 (#set! outside "block constructor_body"))

([
  (field_declaration (variable_declarator name: (identifier) @name))
  (constant_declaration (variable_declarator name: (identifier) @name))
  (enum_constant name: (identifier) @name)
 ] @member
 (#set! outside "block constructor_body"))
((record_declaration (formal_parameters (formal_parameter name: (identifier) @name) @member))
 (#set! outside "block constructor_body"))

(module_declaration name: (_) @name.path) @module

[(annotation) (marker_annotation)] @attribute
([(annotation name: (_) @marks_test) (marker_annotation name: (_) @marks_test)]
 (#match? @marks_test "(^|\\.)((Parameterized|Repeated)?Test|TestFactory|TestTemplate)$"))
; `@DisabledOnOs` and its like depend on the machine.
([(annotation name: (_) @marks_skipped) (marker_annotation name: (_) @marks_skipped)]
 (#match? @marks_skipped "(^|\\.)(Disabled|Ignore)$"))
(throw_statement) @gives_up

(formal_parameter name: (identifier) @parameter.name) @parameter
(spread_parameter (variable_declarator) @parameter.name) @parameter
; `final` is no part of a parameter's type.
(formal_parameter (modifiers) @attribute)
(spread_parameter (modifiers) @attribute)

(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration [(identifier) (scoped_identifier)] @import.module) @import
[(superclass) (super_interfaces) (extends_interfaces)] @supertypes

[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string
