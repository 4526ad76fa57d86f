; A comment is for people, unless it speaks to a compiler, a linter or a coverage tool.
((comment) @ignored
 (#not-match? @ignored "NOLINT|IWYU|cppcheck-suppress|COVR?_EXCL|(?i:falls?[ -]?thr(ough|u))"))
(comment) @spaced

; A comma that ends one of these lists adds nothing to it.
(initializer_list "," @ignored . "}")
(enumerator_list "," @ignored . "}")

; Formatters indent between the `#` and the word. The shape still says which directive it is.
["#define" "#include" "#if" "#ifdef" "#elif" "#else" "#endif"] @ignored

; A macro's text is laid out as other code is, unless `R"` or `1'000` hides where a literal ends.
((preproc_arg) @unparsed (#not-match? @unparsed "R\"|\\w'\\w"))

; A constant with no value of its own is numbered by its place.
(enumerator !value) @counted
