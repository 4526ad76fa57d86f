(function_definition name: (_) @name body: (_) @body) @function
(redirected_statement body: (function_definition)) @wrapper

; An assignment before a command, or in a subshell, does not outlast it.
((variable_assignment name: (variable_name) @name) @value
 (#set! outside "function_definition command declaration_command subshell command_substitution"))
((declaration_command (variable_assignment name: (variable_name) @name)) @value
 (#not-match? @value "^local")
 (#set! outside "function_definition subshell command_substitution"))

; To the grammar, the opening and the closing line of a Bats test are commands like those between.
((command name: (_) @_keyword . argument: [(string) (raw_string)] @title) @test
 (#eq? @_keyword "@test")
 (#set! open))
((comment) @attribute (#match? @attribute "^#\\s*bats\\s+test_tags="))
((command) @end (#eq? @end "}"))
; Only a skip that comes first, and under no condition, is certain to happen.
((program (command name: (_) @_keyword) . (command name: (_) @marks_skipped))
 (#eq? @_keyword "@test")
 (#eq? @marks_skipped "skip"))

((command name: (_) @_keyword) @import (#any-of? @_keyword "source" "." "load"))

(comment) @comment
[(string) (raw_string) (ansi_c_string) (heredoc_body) (regex)] @string
; A script compares its flags and subcommands with text that needs no quotes.
(case_item value: [(word) (extglob_pattern)] @string)
([(word) (extglob_pattern) (unary_expression)] @string (#match? @string "^--[A-Za-z]\\S*$"))
[(simple_expansion) (expansion) (command_substitution) (arithmetic_expansion)] @interpolation
