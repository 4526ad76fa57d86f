; What is declared in a block, a lambda or a function is local. An extension is named after the type
; that it extends.
((function_declaration
   [(user_type) @name.path (nullable_type (user_type) @name.path)]
   name: (identifier) @name
   (function_body)? @body) @function
 (#set! outside "block lambda_literal function_body"))
([
  (function_declaration name: (identifier) @name (function_body)? @body)
  (secondary_constructor "constructor" @name (block)? @body)
  (anonymous_initializer "init" @name (block) @body)
 ] @function
 (#set! outside "block lambda_literal function_body"))

([
  (class_declaration name: (identifier) @name)
  (object_declaration name: (identifier) @name)
  (companion_object name: (identifier) @name)
  (companion_object "companion" @name !name)
  (type_alias type: (identifier) @name)
 ] @type
 (#set! outside "block lambda_literal function_body"))

((property_declaration
   [(user_type) @name.path (nullable_type (user_type) @name.path)]
   (variable_declaration (identifier) @name)) @member
 (#set! outside "block lambda_literal function_body"))
(source_file (property_declaration (variable_declaration (identifier) @name)) @value)
([
  (property_declaration (variable_declaration (identifier) @name))
  (class_parameter ["val" "var"] . (identifier) @name)
  (enum_entry (identifier) @name)
 ] @member
 (#set! outside "block lambda_literal function_body"))

; Outside a class, the grammar may take `@Name(…)` for an annotated expression, and with it a class
; that has no body.
((infix_expression (identifier) @_keyword . (identifier) @name .) @type
 (#any-of? @_keyword "class" "interface" "object")
 (#set! outside "block lambda_literal function_body"))
(annotated_expression) @wrapper
((source_file (annotated_expression) @attribute) (#match? @attribute "\\)$"))

(annotation) @attribute
((annotation [(user_type) @marks_test (constructor_invocation (user_type) @marks_test)])
 (#match? @marks_test "(^|\\.)((Parameterized|Repeated)?Test|TestFactory|TestTemplate)$"))
; `@DisabledOnOs` and its like depend on the machine.
((annotation [(user_type) @marks_skipped (constructor_invocation (user_type) @marks_skipped)])
 (#match? @marks_skipped "(^|\\.)(Disabled|Ignore)$"))
(throw_expression) @gives_up
((call_expression . (identifier) @gives_up) (#any-of? @gives_up "TODO" "error"))

(function_value_parameters (parameter . (identifier) @parameter.name) @parameter)

(package_header (qualified_identifier) @package)
(import) @import
(import (qualified_identifier) @import.module)
(delegation_specifiers) @supertypes

[(line_comment) (block_comment)] @comment
[(string_literal) (multiline_string_literal) (character_literal)] @string
(interpolation) @interpolation
