; A comment is for people, unless it speaks to ShellCheck or Bats.
((comment) @ignored (#not-match? @ignored "^#\\s*(shellcheck|bats)\\s"))
(comment) @spaced

; The shape already says where a command ends. In `for ((a;;))` it does not.
(program ";" @ignored)
(compound_statement ";" @ignored)
(subshell ";" @ignored)
(command_substitution ";" @ignored)
(if_statement ";" @ignored)
(elif_clause ";" @ignored)
(else_clause ";" @ignored)
(for_statement ";" @ignored)
(while_statement ";" @ignored)
(do_group ";" @ignored)
; The last `;;` is optional. `;&` and `;;&` go on to the next item, so they count.
(case_item [";" ";;"] @ignored)

; Backquotes are `$(…)` where nothing is escaped.
((command_substitution ["`" "$(" ")"] @ignored) @_whole (#not-match? @_whole "\\\\"))

; In these the grammar passes over white space that the shell keeps.
[(test_command) (simple_expansion) (expansion) (heredoc_redirect)] @verbatim
((compound_statement) @verbatim (#match? @verbatim "^\\{\\S"))
([(command) (declaration_command)] @verbatim (#match? @verbatim "\\S\\\\\\r?\\n\\S|\\\\[ \\t]"))
