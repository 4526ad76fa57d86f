(method_declaration name: (identifier) @name body: (_)? @body) @function
(constructor_declaration name: (identifier) @name body: (_)? @body) @function
(destructor_declaration "~" @name body: (_)? @body) @function
(indexer_declaration "this" @name [(accessor_list) (arrow_expression_clause)] @body) @function
; Two names, so that `operator +` and `operator string` find them.
(operator_declaration "operator" @name operator: _ @name body: (_)? @body) @function
(conversion_operator_declaration "operator" @name type: (_) @name.type body: (_)? @body) @function

[
  (class_declaration name: (identifier) @name)
  (struct_declaration name: (identifier) @name)
  (interface_declaration name: (identifier) @name)
  (record_declaration name: (identifier) @name)
  (union_declaration name: (identifier) @name)
  (enum_declaration name: (identifier) @name)
  (delegate_declaration name: (identifier) @name)
] @type
(namespace_declaration name: (_) @name.path) @module
(extension_declaration (receiver_parameter type: (_) @name.type)) @scope

[
  (property_declaration name: (identifier) @name (arrow_expression_clause)? @body)
  (event_declaration name: (identifier) @name)
  (field_declaration (variable_declaration (variable_declarator name: (identifier) @name)))
  (event_field_declaration (variable_declaration (variable_declarator name: (identifier) @name)))
  (enum_member_declaration name: (identifier) @name)
] @member
(record_declaration (parameter_list (parameter name: (identifier) @name) @member))

(attribute) @attribute
(parameter (attribute_list) @attribute)
; xUnit lets a project derive its own, and by custom their names end in the same words.
((attribute name: (_) @marks_test)
 (#match? @marks_test "(Fact|Theory|TestMethod|(^|\\.)Test(Case|CaseSource)?)(Attribute)?$"))
((attribute name: (_) @marks_skipped)
 (#match? @marks_skipped "(^|\\.)(Ignore|Explicit)(Attribute)?$"))
; With a condition, or on one row of data, `Skip` leaves the test to run.
((attribute) @marks_skipped
 (#match? @marks_skipped "^[\\w.]*(Fact|Theory)(Attribute)?\\s*\\((?s:.*)\\bSkip\\s*=")
 (#not-match? @marks_skipped "\\bSkip(When|Unless)\\s*="))
[(throw_statement) (throw_expression)] @gives_up

(parameter name: (identifier) @parameter.name) @parameter
(parameter "=" @parameter.default)
; The grammar has no node for a `params` parameter, so its type stands for it.
(parameter_list type: (_) @parameter)
(bracketed_parameter_list type: (_) @parameter)
(type_parameter_list) @generics

(file_scoped_namespace_declaration name: (_) @package)
(using_directive) @import
(using_directive (qualified_name) @import.module)
(base_list) @supertypes

[(comment) (documentation_comment)] @comment
[
  (string_literal)
  (verbatim_string_literal)
  (raw_string_literal)
  (interpolated_string_expression)
  (character_literal)
] @string
(interpolation) @interpolation
