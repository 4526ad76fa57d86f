; A name lies under one more declarator for each `*`, `&`, `[]` or `=` around it.
((function_definition
   declarator: [
     (function_declarator declarator: (_) @name.path)
     (_ (function_declarator declarator: (_) @name.path))
     (pointer_declarator (_ (function_declarator declarator: (_) @name.path)))
   ]
   body: (_)? @body) @function
 (#not-match? @name.path "^\\(")
 (#set! outside "compound_statement"))
; `int (parse)(void)` keeps a macro of that name away, and `void (*handler(int))(int)` returns one.
(function_definition
  declarator: (function_declarator
    declarator: (parenthesized_declarator [
      (identifier) @name
      (pointer_declarator (function_declarator declarator: (identifier) @name))
    ]))
  body: (_) @body) @function
((declaration
   declarator: [
     (function_declarator declarator: (_) @name.path)
     (_ (function_declarator declarator: (_) @name.path))
     (pointer_declarator (_ (function_declarator declarator: (_) @name.path)))
   ]) @function
 (#not-match? @name.path "^\\(")
 (#set! outside "compound_statement")
 (#set! forward))
(preproc_function_def name: (_) @name) @function
(preproc_def name: (_) @name) @value

; In `typedef struct node { … } node;` the two names are one type.
((type_definition type: (_ name: (_) @_tag body: (_)) @scope declarator: (type_identifier) @_alias)
 (#eq? @_tag @_alias))
(struct_specifier name: (_) @name.path body: (_)) @type
(union_specifier name: (_) @name.path body: (_)) @type
(enum_specifier name: (_) @name.path body: (_)) @type
((type_definition type: (struct_specifier !body) declarator: (type_identifier) @name) @type
 (#set! forward))
(type_definition
  declarator: [
    (type_identifier) @name
    (primitive_type) @name
    (_ declarator: (type_identifier) @name)
    (_ declarator: (_ declarator: (type_identifier) @name))
    (function_declarator (parenthesized_declarator (_ declarator: (type_identifier) @name)))
    (pointer_declarator
      (function_declarator (parenthesized_declarator (_ declarator: (type_identifier) @name))))
  ]) @type

(enumerator name: (_) @name) @member
(field_declaration
  declarator: [
    (field_identifier) @name
    (_ (field_identifier) @name)
    (_ declarator: (_ declarator: (field_identifier) @name))
    (function_declarator (parenthesized_declarator (_ declarator: (field_identifier) @name)))
    (pointer_declarator
      (function_declarator (parenthesized_declarator (_ declarator: (field_identifier) @name))))
  ]) @member
((declaration
   (storage_class_specifier) @_storage
   declarator: [
     (identifier) @name
     (pointer_declarator declarator: (identifier) @name)
     (array_declarator declarator: (identifier) @name)
   ]) @value
 (#eq? @_storage "extern")
 (#set! outside "compound_statement")
 (#set! forward))
((declaration
   declarator: [
     (identifier) @name
     (_ declarator: (identifier) @name)
     (_ declarator: (_ declarator: (identifier) @name))
     (_ declarator: (_ declarator: (_ declarator: (identifier) @name)))
     (function_declarator (parenthesized_declarator (_ declarator: (identifier) @name)))
     (init_declarator
       (function_declarator (parenthesized_declarator (_ declarator: (identifier) @name))))
   ]) @value
 (#set! outside "compound_statement"))

(linkage_specification) @wrapper
(attribute) @attribute

; The parameters of a pointer to a function are not those of the definition around it.
((function_declarator
   declarator: (_) @_name
   parameters: (parameter_list (parameter_declaration) @parameter))
 (#not-match? @_name "^\\(|^(TYPED_)?TEST(_[FP])?$")
 (#not-eq? @parameter "void"))
(parameter_declaration declarator: (identifier) @parameter.name)
(pointer_declarator declarator: (identifier) @parameter.name)
(array_declarator declarator: (identifier) @parameter.name)
(preproc_params (identifier) @parameter.name @parameter)

((compound_statement (expression_statement (call_expression) @gives_up))
 (#match? @gives_up "^(std::)?(abort|terminate)\\s*\\(|^assert\\s*\\(\\s*(0\\b|false\\b|!\")"))

; A macro that takes a block, as `list_for_each(item, list) { … }` does, needs no semicolon.
((expression_statement (call_expression function: (identifier)) (MISSING ";") @no_error)
 .
 (compound_statement))
((ERROR . (call_expression function: (identifier)) .) @no_error . (compound_statement))
; Headers open and close `extern "C" {` in two conditions, which the grammar reads as one.
((preproc_ifdef name: (_) @_name (MISSING "#endif") @no_error) (#eq? @_name "__cplusplus"))

(preproc_include) @import

(comment) @comment
[(string_literal) (char_literal) (system_lib_string)] @string
