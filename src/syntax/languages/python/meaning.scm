(module (import_from_statement name: [(dotted_name) @rebinds (aliased_import alias: (_) @rebinds)]))
(module (try_statement body: (block
  (import_from_statement name: [(dotted_name) @rebinds (aliased_import alias: (_) @rebinds)]))))
(module (delete_statement (identifier) @rebinds))
(module (expression_statement (assignment left: (attribute) @rebinds)))
(module (expression_statement (assignment left: (subscript value: (_) @rebinds))))
(module (expression_statement (augmented_assignment left: (_) @rebinds)))
((module (expression_statement (call function: (attribute object: (_) @rebinds attribute: (_) @_method))))
 (#any-of? @_method "add" "append" "clear" "discard" "extend" "insert" "pop" "remove" "update"))

; `auto()` numbers the members of an enum in order.
((assignment right: (call function: (_) @_callee)) @counted (#match? @_callee "^(enum\\.)?auto$"))

((comment) @directive
 (#match? @directive "#\\s*((type|pragma|pylint|pyright|mypy|doctest|cython):|noqa|nosec|NOSONAR)"))
