; GoogleTest. To the grammar, a test is a function whose parameters are its suite and its name.
((function_definition
   declarator: (function_declarator
     declarator: (identifier) @_macro
     parameters: (parameter_list . (_) @name . (_) @name .))
   body: (_) @body) @test
 (#match? @_macro "^(TYPED_)?TEST(_[FP])?$"))
((parameter_declaration !declarator) @marks_skipped (#match? @marks_skipped "^DISABLED_"))
; Only a skip that is under no condition is certain to happen.
((function_definition body: (compound_statement (expression_statement) @marks_skipped))
 (#match? @marks_skipped "^GTEST_SKIP\\s*\\("))

; Catch2 and doctest. To the grammar, a test is a call and then a block.
(((expression_statement
    (call_expression
      function: (identifier) @_macro
      arguments: (argument_list . (string_literal) @title))) @test
  .
  (compound_statement) @body @end)
 (#match? @_macro "^(CATCH_)?((TEMPLATE_(\\w+_)?)?TEST_CASE(_SIG)?|SCENARIO)$")
 (#set! open))
(((expression_statement
    (call_expression
      function: (identifier) @_macro
      arguments: (argument_list . (_) . (string_literal) @title))) @test
  .
  (compound_statement) @body @end)
 (#match? @_macro "^(CATCH_)?((TEMPLATE_(\\w+_)?)?TEST_CASE|SCENARIO)_(METHOD(_SIG)?|FIXTURE)$")
 (#set! open))
; A section can be anchored, but it is run only as a part of its test.
(((expression_statement
    (call_expression
      function: (identifier) @_macro
      arguments: (argument_list . (string_literal) @title))) @member
  .
  (compound_statement) @end)
 (#any-of? @_macro "SECTION" "CATCH_SECTION" "SUBCASE")
 (#set! open))
; A test with a tag such as `[.slow]` is run only when it is asked for.
((call_expression
   function: (identifier) @_macro
   arguments: (argument_list (string_literal) . (string_literal) @marks_skipped))
 (#match? @_macro "TEST_CASE|SCENARIO")
 (#match? @marks_skipped "\\[(\\.|!hide)"))
(((expression_statement (call_expression function: (identifier) @_macro))
  .
  (compound_statement . (expression_statement (call_expression function: (_) @marks_skipped))))
 (#match? @_macro "TEST_CASE|SCENARIO|SECTION")
 (#eq? @marks_skipped "SKIP"))

; A constructor's work begins with its initializers.
(function_definition
  declarator: (function_declarator declarator: (_) @name.path)
  (field_initializer_list) @body) @function
; A conversion is named as it is written: `operator bool`.
(function_definition
  declarator: [
    (operator_cast "operator" @name type: (_) @name.type)
    (qualified_identifier
      scope: (_) @name.path
      name: (operator_cast "operator" @name type: (_) @name.type))
  ]
  body: (_)? @body) @function
((declaration declarator: (operator_cast "operator" @name type: (_) @name.type)) @function
 (#set! forward))
((field_declaration
   declarator: [
     (function_declarator declarator: (_) @name.path)
     (_ (function_declarator declarator: (_) @name.path))
     (pointer_declarator (_ (function_declarator declarator: (_) @name.path)))
   ]) @function
 (#not-match? @name.path "^\\(")
 (#set! forward))

((field_declaration
   (storage_class_specifier) @_storage
   declarator: (field_identifier) @name
   !default_value) @member
 (#eq? @_storage "static")
 (#set! forward))

(class_specifier name: (_) @name.path body: (_)) @type
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @type
(namespace_definition name: (_) @name.path) @module
(namespace_alias_definition name: (_) @name) @module
((declaration
   declarator: [
     (qualified_identifier) @name.path
     (init_declarator
       declarator: [
         (qualified_identifier) @name.path
         (_ declarator: (qualified_identifier) @name.path)
         (reference_declarator (identifier) @name)
       ])
   ]) @value
 (#set! outside "compound_statement"))

[(template_declaration) (friend_declaration)] @wrapper

(field_declaration
  declarator: (function_declarator)
  default_value: (number_literal) @marks_abstract)
((compound_statement (throw_statement (call_expression function: (_) @_error)) @gives_up)
 (#match? @_error "(runtime|logic)_error$|(?i:not_?implemented|unimplemented)"))

((function_declarator
   declarator: (_) @_name
   parameters: (parameter_list
     [(optional_parameter_declaration) (variadic_parameter_declaration)] @parameter))
 (#not-match? @_name "^\\("))
(optional_parameter_declaration default_value: (_) @parameter.default)
(optional_parameter_declaration declarator: (identifier) @parameter.name)
(reference_declarator (identifier) @parameter.name)
(variadic_declarator (identifier) @parameter.name)
(function_declarator [(type_qualifier) (ref_qualifier)] @qualifier)
(operator_cast (abstract_function_declarator [(type_qualifier) (ref_qualifier)] @qualifier))
; A specialization is named with its arguments: `hash<Version>`.
(struct_specifier name: (template_type arguments: (_) @generics))
(class_specifier name: (template_type arguments: (_) @generics))
(function_declarator declarator: (template_function arguments: (_) @generics))

(using_declaration) @import
(base_class_clause) @supertypes

(raw_string_literal) @string
