; A comment is for people, unless it has a tag or a directive. Then only its indentation is free.
((comment) @ignored (#not-match? @ignored "[\\s*/#]@[A-Za-z]|phpcs:"))
(comment) @spaced

; A comma that ends one of these lists adds nothing to it.
(arguments "," @ignored . ")")
(formal_parameters "," @ignored . ")")
(anonymous_function_use_clause "," @ignored . ")")
(match_block "," @ignored . "}")
; The shape already parts an array's elements, and `array(1)` is `[1]`.
(array_creation_expression ["array" "(" ")" "[" "]" ","] @ignored)

; `new Client` is `new Client()`.
((object_creation_expression (arguments) @ignored) (#eq? @ignored "()"))

; `TRUE` is `true`.
[(boolean) (null)] @caseless

; Both kinds of quotes mean the same where nothing is put in, and only backslashes are escaped.
([(string) (encapsed_string)] @quoted (#match? @quoted "^['\"]([^\\\\$]|\\\\{2})*$"))

; The grammar passes over the white space that HTML begins with, but PHP prints it.
(text_interpolation) @verbatim

; PHP takes the closing tag's indentation off every line.
[(heredoc) (nowdoc)] @indented
