; A comment counts only if a tool acts on it. The compiler does on `@deprecated`, and on a Unicode
; escape that ends the comment early.
([(line_comment) (block_comment)] @ignored
 (#not-match? @ignored "@deprecated|\\\\u+00(0[aAdD]|2[aAfF])")
 (#not-match? @ignored "noinspection|NOSONAR|NOPMD|CHECKSTYLE|\\$NON-NLS"))
; The indentation of a doc comment follows that of the code.
((block_comment) @spaced (#not-match? @spaced "\\\\u"))

; These lists may end in a comma, and the tree already keeps their items apart.
(array_initializer "," @ignored)
(element_value_array_initializer "," @ignored)
(enum_body "," @ignored)

; The compiler strips the common indentation of a text block.
(string_literal) @indented

; A constant's place gives it its ordinal.
(enum_constant) @counted
