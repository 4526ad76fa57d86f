(program (expression_statement (assignment_expression left: (_) @rebinds)))
(program (expression_statement (augmented_assignment_expression left: (_) @rebinds)))
((program (expression_statement (call_expression
   function: (member_expression object: (_) @rebinds property: (_) @_method))))
 (#any-of? @_method "add" "clear" "delete" "pop" "push" "shift" "splice" "unshift"))

; Neither of a getter and a setter replaces the other.
(method_definition ["static" "get" "set"] @qualifier)

((comment) @directive
 (#match? @directive "@ts-|[@#]__[A-Z_]+__|@vite-ignore|webpack[A-Z]\\w*:|@jsx|eslint-(dis|en)able|biome-ignore|(istanbul|c8|v8) ignore|NOSONAR"))
