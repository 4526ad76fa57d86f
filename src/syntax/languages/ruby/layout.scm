; A comment is for people, unless it speaks to Ruby, a linter, a coverage tool or a type checker.
((comment) @ignored
 (#not-match? @ignored "^#[:|]|^#\\s*(@rbs|:nocov:|(rubocop|standard|steep):|[a-z]+(_[a-z]+)+:)"))
(comment) @spaced

; The shape already parts these elements. In `|a,|`, `a, = b` and patterns a last comma has meaning.
(argument_list "," @ignored)
(array "," @ignored)
(hash "," @ignored)

; The shape already says where a statement or a condition ends. In `|a; b|` it does not.
(body_statement ";" @ignored)
(block_body ";" @ignored)
(method ";" @ignored)
(singleton_method ";" @ignored)
(class ";" @ignored)
(then [";" "then"] @ignored)

; Both kinds of quotes mean the same where nothing is escaped or put in.
((string) @quoted (#match? @quoted "^['\"]") (#not-match? @quoted "\\\\|#[{$@]"))
