(program (expression_statement (assignment_expression left: (_) @rebinds)))

; Neither of a getter and a setter replaces the other.
(method_definition ["static" "get" "set"] @qualifier)

((comment) @directive
 (#match? @directive "@ts-|[@#]__[A-Z_]+__|@vite-ignore|webpack[A-Z]\\w*:|@jsx|eslint-(dis|en)able|biome-ignore|(istanbul|c8|v8) ignore|NOSONAR"))
