(function_item name: (_) @name body: (_) @body) @function
(function_signature_item name: (_) @name) @function
(macro_definition name: (_) @name) @function

(struct_item name: (_) @name) @type
(enum_item name: (_) @name) @type
(union_item name: (_) @name) @type
(trait_item name: (_) @name) @type
(type_item name: (_) @name) @type
(mod_item name: (_) @name) @module
(const_item name: (_) @name) @value
(static_item name: (_) @name) @value
(field_declaration name: (_) @name) @member
(enum_variant name: (_) @name) @member

; A trait's method is named `Type::Trait::method`.
(impl_item trait: (_) @name.type type: (_) @owner) @scope
(impl_item type: (_) @owner) @scope

; A macro that makes a test, as in `parse_test!(empty_input, "", None)`.
((macro_invocation macro: (_) @_macro (token_tree . (identifier) @name)) @test
 (#match? @_macro "test"))

(parameters (self_parameter) @parameter)
(parameters (parameter pattern: _ @parameter.name) @parameter)

(attribute_item) @attribute
((attribute . (_) @marks_test) (#match? @marks_test "test(_case)?$"))
((attribute . (identifier) @marks_skipped) (#eq? @marks_skipped "ignore"))
((macro_invocation macro: (identifier) @gives_up)
 (#any-of? @gives_up "todo" "unimplemented" "panic"))

(use_declaration argument: (_) @import.module) @import
(use_as_clause path: [(identifier) @import.name (scoped_identifier name: (_) @import.name)])
(mod_item name: (_) @submodule !body)
; Inside a macro such as `cfg_if!`.
(token_tree "mod" . (identifier) @submodule)

[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string
