(function_declaration name: (_) @name body: (_) @body) @function
(generator_function_declaration name: (_) @name body: (_) @body) @function
(method_definition name: (_) @name body: (_) @body) @function
(class_declaration name: (_) @name) @type

; A function that gets its name by being stored.
(variable_declarator
  name: (_) @name
  value: [
    (arrow_function body: (_) @body)
    (function_expression body: (_) @body)
    (generator_function body: (_) @body)
  ]) @function
(pair
  key: (_) @name
  value: [
    (arrow_function body: (_) @body)
    (function_expression body: (_) @body)
    (generator_function body: (_) @body)
  ]) @function
(assignment_expression
  left: (member_expression property: (_) @name)
  right: [
    (arrow_function body: (_) @body)
    (function_expression body: (_) @body)
    (generator_function body: (_) @body)
  ]) @function

((variable_declarator name: (identifier) @name) @value
 (#set! outside "statement_block"))

; `describe("title", …)` and `it("title", …)`, also with `.only` or `.each(table)`.
((call_expression
   function: (_) @_callee
   arguments: (arguments . [(string) (template_string)] @title)) @module
 (#match? @_callee "^(x?describe|suite|test\\.describe)($|[.(])"))
((call_expression
   function: (_) @_callee
   arguments: (arguments . [(string) (template_string)] @title)) @test
 (#match? @_callee "^x?(it|test|specify)($|\\(|\\.(skip|only|todo|concurrent|sequential|each|for|fixme|skipIf|runIf)($|[.(`<]))"))
; A subtest of node's. The function tells it from a regular expression's method.
((call_expression
   function: (_) @_callee
   arguments: (arguments
     . [(string) (template_string)] @title
     [(arrow_function) (function_expression)])) @test
 (#eq? @_callee "t.test"))
((call_expression
   function: (_) @marks_skipped
   arguments: (arguments . [(string) (template_string)]))
 (#match? @marks_skipped "^x(it|test|describe)($|[.(])|^(it|test|describe|suite)(\\.[a-z]+)*\\.(skip|todo|fixme)$"))

; Whatever adds to a test's full title. `it.each(table)` is only the start of such a call.
((call_expression function: (_) @_callee arguments: (arguments . (_) @group))
 (#match? @_callee "^([xf]?(describe|context|suite|it|test|specify)|t\\.test)(\\.(describe|skip|only|todo|fixme|fail|fails|failing|concurrent|sequential|serial|parallel|shuffle))*($|\\.(each|for|skipIf|runIf)\\s*[(`<])"))
((call_expression function: (_) @_callee arguments: (arguments . (_) @group.rows))
 (#match? @_callee "^[\\w.]+\\.(each|for)\\s*[(`<]"))
((call_expression function: (_) @_callee) @skipped
 (#match? @_callee "^x(it|test|specify|describe|context)($|[.(])|^(it|test|specify|describe|context|suite)(\\.[a-z]+)*\\.(skip|todo|fixme)($|\\.)"))
((call_expression
   function: (_) @_callee
   arguments: (arguments . (_) (object (pair key: (_) @_option value: [(true) (string)])))) @skipped
 (#match? @_callee "^(it|test|describe|suite|t\\.test)($|\\.(only|concurrent|sequential|each|for|skipIf|runIf)\\b)")
 (#any-of? @_option "skip" "todo" "fails"))
; A test with no body.
((call_expression
   function: (identifier) @_callee
   arguments: (arguments . [(string) (template_string)] .)) @skipped
 (#any-of? @_callee "it" "test" "specify"))

(export_statement) @wrapper
; The keyword belongs to a definition unless it is shared with others.
(lexical_declaration . (_) .) @wrapper
(variable_declaration . (_) .) @wrapper

((throw_statement (new_expression constructor: (identifier) @_error)) @gives_up
 (#eq? @_error "Error"))

(import_statement) @import
(import_statement source: (_) @import.module)
(export_statement source: (_) @import.module) @import
((call_expression function: (identifier) @_callee) @import (#eq? @_callee "require"))
(call_expression function: (import)) @import
(import_clause (identifier) @import.default)
(import_specifier name: _ @import.name)
(export_specifier name: _ @import.name)
(export_statement "default") @default_export
(class_heritage) @supertypes

(comment) @comment
[(string) (template_string)] @string
(template_substitution) @interpolation
