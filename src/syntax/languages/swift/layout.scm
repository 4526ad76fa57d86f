; A comment counts only if a tool acts on it. Sourcery and Mockolo generate code from theirs.
([(comment) (multiline_comment)] @ignored
 (#not-match? @ignored "(swiftlint|sourcery|periphery):|@mockable|NOSONAR"))

; These lists may end in a comma, and the tree already keeps their items apart.
(array_literal "," @ignored)
(dictionary_literal "," @ignored)
(value_arguments "," @ignored)

; The compiler strips the indentation of the closing quotes from each line of the string.
[(multi_line_string_literal) (raw_string_literal)] @indented

; A constant with no value of its own is numbered by its place.
((enum_entry) @counted (#not-match? @counted "[=(]"))
