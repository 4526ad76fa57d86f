((function_declaration name: (_) @name body: (_)? @body) @test
 (#match? @name "^(Test|Example|Fuzz)"))
(function_declaration name: (_) @name body: (_)? @body) @function
(method_elem name: (_) @name) @function
(method_declaration
  receiver: (parameter_list . (_ type: (_) @owner))
  name: (_) @name
  body: (_)? @body) @function

(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
((const_spec . name: (_) @name) @value (#set! outside "block"))
((var_spec . name: (_) @name) @value (#set! outside "block"))
(field_declaration . name: (_) @name) @member

; The keyword belongs to a definition unless it is shared by a group.
(type_declaration . (_) .) @wrapper
(const_declaration . (_) .) @wrapper
(var_declaration . (_) .) @wrapper

; Only a skip that comes first is certain to happen.
((function_declaration
   body: (block (statement_list . (expression_statement (call_expression function: (_) @marks_skipped)))))
 (#eq? @marks_skipped "t.Skip"))
((call_expression function: (identifier) @gives_up) (#eq? @gives_up "panic"))

(function_declaration parameters: (parameter_list (_ name: (_)? @parameter.name type: (_)) @parameter))
(method_declaration parameters: (parameter_list (_ name: (_)? @parameter.name type: (_)) @parameter))

(package_clause (package_identifier) @package)
(import_spec) @import

(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string
