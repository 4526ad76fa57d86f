(function_definition name: (_) @name body: (_) @body) @function
; A constructor that only promotes its parameters has no body to judge.
((method_declaration
   name: (_) @name
   parameters: (formal_parameters (property_promotion_parameter))
   body: (_) @_body) @function
 (#match? @_body "^\\{\\s*\\}$"))
(method_declaration name: (_) @name body: (_)? @body) @function

(class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(trait_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(namespace_definition name: (_) @name.path body: (_)) @module
(namespace_definition name: (_) @package !body)

; A property keeps its `$`, since a method often has the same name.
(property_declaration (property_element name: (_) @name)) @member
(enum_case name: (_) @name) @member
(const_declaration (const_element . (name) @name)) @value
((function_call_expression
   function: (name) @_callee
   arguments: (arguments . (argument [(string) (encapsed_string)] @name))) @value
 (#eq? @_callee "define"))

(attribute) @attribute
(simple_parameter attributes: (_) @attribute)
(property_promotion_parameter attributes: (_) @attribute)
; Tools read the tags of a doc block as they read attributes.
((comment) @attribute (#match? @attribute "^/\\*\\*(?s:.*[\\s*])?@[A-Za-z]"))

; PHPUnit. The prefix makes a test only in a class that is for tests.
((class_declaration
   (base_clause) @_base
   body: (declaration_list (method_declaration name: (_) @marks_test) @_method))
 (#match? @_base "Test")
 (#match? @marks_test "^test")
 (#not-match? @_method "^(private|protected)"))
((class_declaration
   name: (_) @_class
   body: (declaration_list (method_declaration name: (_) @marks_test) @_method))
 (#match? @_class "Test$")
 (#match? @marks_test "^test")
 (#not-match? @_method "^(private|protected)"))
((trait_declaration
   name: (_) @_trait
   body: (declaration_list (method_declaration name: (_) @marks_test) @_method))
 (#match? @_trait "Test")
 (#match? @marks_test "^test")
 (#not-match? @_method "^(private|protected)"))
((attribute) @marks_test (#match? @marks_test "(^|\\\\)Test(\\(\\))?$"))
((comment) @marks_test (#match? @marks_test "^/\\*\\*(?s:.*[\\s*])?@test[\\s*]"))
; Only a skip that is under no condition is certain to happen.
((method_declaration
   body: (compound_statement
     (expression_statement [
       (member_call_expression name: (name) @marks_skipped)
       (scoped_call_expression name: (name) @marks_skipped)
     ])))
 (#any-of? @marks_skipped "markTestSkipped" "markTestIncomplete"))

(method_declaration (abstract_modifier) @marks_abstract)
((throw_expression (object_creation_expression . (_) @_error)) @gives_up
 (#match? @_error "^\\\\?((Runtime|Logic|BadMethodCall)?Exception|Error)$|NotImplemented"))

(simple_parameter name: (_) @parameter.name default_value: (_)? @parameter.default) @parameter
(variadic_parameter name: (_) @parameter.name) @parameter
(property_promotion_parameter
  name: (_) @parameter.name
  default_value: (_)? @parameter.default) @parameter

[
  (namespace_use_declaration)
  (require_expression)
  (require_once_expression)
  (include_expression)
  (include_once_expression)
] @import
(namespace_use_declaration (namespace_use_clause (qualified_name) @import.module))
[(base_clause) (class_interface_clause)] @supertypes

(comment) @comment
[(string) (encapsed_string) (heredoc) (nowdoc) (shell_command_expression) (text)] @string
(encapsed_string
  [(variable_name) (member_access_expression) (member_call_expression)] @interpolation)
(heredoc_body [(variable_name) (member_access_expression) (member_call_expression)] @interpolation)
