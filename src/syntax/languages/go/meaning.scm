((comment) @switch.parent (#match? @switch.parent "^//(go:|\\s*\\+)build\\s"))

((const_spec) @counted (#match? @counted "^[^=]*$|\\biota\\b"))

((comment) @directive (#match? @directive "^//([a-z0-9]+:[a-z0-9]|export |line |nolint)|^//\\s*(\\+[a-z]|#nosec|NOSONAR)"))
; An example is run only if it says what it prints.
((comment) @directive.open (#match? @directive.open "^/[/*]\\s*(?i:(unordered )?output:)"))
