; A comment counts only if a tool acts on it.
([(line_comment) (block_comment)] @ignored
 (#not-match? @ignored "noinspection|NOSONAR|ktlint-(disable|enable)"))

; These lists may end in a comma, and the tree already keeps their items apart.
(value_arguments "," @ignored)
(function_value_parameters "," @ignored)
(function_type_parameters "," @ignored)
(class_parameters "," @ignored)
(lambda_parameters "," @ignored)
(multi_variable_declaration "," @ignored)
(collection_literal "," @ignored)
(when_entry "," @ignored)
; So may an enum's entries, and the semicolon after them is only needed before members.
(enum_class_body ["," ";"] @ignored)

; Braces around a branch are optional, and the tree shows where it ends.
(if_expression (block ["{" "}"] @ignored) @unwrapped)
(when_entry (block ["{" "}"] @ignored) @unwrapped)

; ktlint writes a body that only returns a value or throws as `= value` or `= throw error`.
(function_body "=" @ignored)
((function_body
   (block
     "{" @ignored
     (return_expression "return" @ignored) @unwrapped @_last
     . [(line_comment) (block_comment)]*
     . "}" @ignored) @unwrapped)
 (#match? @_last "^return +[^\\s/]"))
(function_body (block "{" @ignored (throw_expression) . "}" @ignored) @unwrapped)

; `trimIndent` strips the common indentation, unless the first line or a value put in sets it.
((navigation_expression (multiline_string_literal) @indented (identifier) @_method)
 (#eq? @_method "trimIndent")
 (#match? @indented "^\"\"\"\r?\n[^$]*$"))

; Kotlin ends a statement at these newlines and the grammar does not, so there the layout counts.
((binary_expression ["+" "-"]) @verbatim (#match? @verbatim "\n\\s*[-+]"))
((return_expression) @verbatim (#match? @verbatim "^return\\S*[ \t\r]*\n"))

; A constant's place gives it its ordinal.
(enum_entry) @counted
