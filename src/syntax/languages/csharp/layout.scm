; A comment counts only if a tool acts on it.
([(comment) (documentation_comment)] @ignored
 (#not-match? @ignored "(ReSharper|Stryker|dotcover) (disable|restore|enable)|NOSONAR"))

; These lists may end in a comma, and the tree already keeps their items apart.
(initializer_expression "," @ignored)
(collection_expression "," @ignored)
(anonymous_object_creation_expression "," @ignored)
(switch_expression "," @ignored)
(enum_member_declaration_list "," @ignored)

; The compiler strips the indentation of a raw string's closing quotes from each of its lines.
(raw_string_literal) @indented

; The grammar reads the branch after `#else` as one token. Without strings, comments or directives,
; the amount of white space in it means nothing.
((preproc_else) @spaced (#not-match? @spaced "[\"']|//|\n\\s*#"))

; A constant with no value of its own is numbered by its place.
(enum_member_declaration !value) @counted
