((method name: (_) @name !parameters body: (_)? @body) @test (#match? @name "^test_"))
(method name: (_) @name body: (_) @body) @function
(singleton_method object: (_) @qualifier name: (_) @name body: (_) @body) @function
; An empty method has no node for its body.
(method name: (_) @name !body "end" @body) @function
(singleton_method object: (_) @qualifier name: (_) @name !body "end" @body) @function
(alias name: (_) @name.path) @function

(class name: (_) @name.path) @type
(module name: (_) @name.path) @module
(assignment left: [(constant) (scope_resolution)] @name.path) @value
(operator_assignment left: (constant) @name) @value
((assignment left: [(global_variable) (class_variable)] @name) @value
 (#set! outside "method singleton_method block do_block"))

((call
   !receiver
   method: (identifier) @_callee
   arguments: (argument_list (simple_symbol) @name.path)) @member
 (#any-of? @_callee "attr_reader" "attr_writer" "attr_accessor"))
((call
   !receiver
   method: (identifier) @_callee
   arguments: (argument_list . (simple_symbol) @name.path)) @function
 (#any-of? @_callee "define_method" "alias_method"))

; `private def retry`.
(call arguments: (argument_list . [(method) (singleton_method)] .) @wrapper) @wrapper
(heredoc_body) @trailer

; RSpec, minitest's specs and Rails. A group may have a subject and then a title.
((call
   method: (identifier) @_callee
   arguments: (argument_list . [(constant) (scope_resolution)] @name . (string) @title)
   block: (_)) @module
 (#match? @_callee "^[xf]?(describe|context)$"))
((call
   method: (identifier) @_callee
   arguments: (argument_list
     .
     [(string) @title (constant) @name (scope_resolution) @name (simple_symbol) @name.path])
   block: (_)) @module
 (#match? @_callee "^[xf]?(describe|context|feature)$|^shared_(examples(_for)?|context)$"))
((call
   !receiver
   method: (identifier) @_callee
   arguments: (argument_list . (string) @title)
   block: (_)) @test
 (#match? @_callee "^([xf]?(it|specify|example|scenario)|test|skip|pending)$"))
; An example without a block is pending.
((call
   !receiver
   method: (identifier) @marks_skipped
   arguments: (argument_list . (string) @title)
   !block) @test
 (#match? @marks_skipped "^x?(it|specify|scenario)$"))

((call method: (identifier) @marks_skipped block: (_))
 (#match? @marks_skipped
   "^(x(it|specify|example|scenario|describe|context|feature)|skip|pending)$"))
((call
   method: (identifier) @_callee
   arguments: (argument_list [(simple_symbol) (pair)] @marks_skipped)
   block: (_))
 (#match? @_callee "^(it|specify|example|scenario|describe|context|feature)$")
 (#match? @marks_skipped "^:(skip|pending)$|^(skip|pending):\\s*(true$|['\"])"))
; Only a skip that comes first, and under no condition, is certain to happen.
((method
   name: (_) @_name
   body: (body_statement
     .
     [(identifier) @marks_skipped (call !receiver method: (_) @marks_skipped)]))
 (#match? @_name "^test_")
 (#any-of? @marks_skipped "skip" "omit" "pend"))
((call
   method: (identifier) @_callee
   block: (do_block
     body: (body_statement
       .
       [(identifier) @marks_skipped (call !receiver method: (_) @marks_skipped)])))
 (#any-of? @_callee "it" "specify" "example" "scenario" "test")
 (#any-of? @marks_skipped "skip" "pending"))

; A `raise` with a condition after it is not directly in the body.
((body_statement . (call) @gives_up)
 (#match? @gives_up
   "^(raise|fail)[ (]+(['\"]|(::)?(NotImplemented|NoMethod|Runtime|Standard)Error)"))

(method_parameters (identifier) @parameter.name @parameter)
(method_parameters
  (optional_parameter name: (_) @parameter.name value: (_) @parameter.default) @parameter)
(method_parameters
  (keyword_parameter name: (_) @parameter.name value: (_)? @parameter.default) @parameter)
(method_parameters
  [(splat_parameter) (hash_splat_parameter) (block_parameter) (forward_parameter)] @parameter)

(superclass) @supertypes
((call !receiver method: (identifier) @_callee) @import
 (#any-of? @_callee "require" "require_relative"))

(comment) @comment
[
  (string)
  (bare_string)
  (bare_symbol)
  (delimited_symbol)
  (character)
  (regex)
  (subshell)
  (heredoc_body)
  (uninterpreted)
] @string
(interpolation) @interpolation
