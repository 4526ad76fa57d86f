; What is declared among statements is local. Where a keyword tells the node, a pattern does not
; name it, because looking into this grammar's functions takes a tenth of a second to compile.
((_ "func" . [(simple_identifier) (custom_operator)] @name (function_body)? @body) @function
 (#set! outside "statements"))
((_ "func" name: _ @name (function_body)? @body) @function
 (#match? @name "^[-+*/%=!<>&|^~]+$")
 (#set! outside "statements"))
([
  (init_declaration "init" @name (function_body)? @body)
  (deinit_declaration "deinit" @name (function_body) @body)
  (subscript_declaration "subscript" @name (computed_property) @body)
  (macro_declaration "macro" . (simple_identifier) @name)
 ] @function
 (#set! outside "statements"))

(class_declaration "extension" name: (_) @name.path) @scope
([
  (class_declaration name: (type_identifier) @name)
  (protocol_declaration name: (type_identifier) @name)
  (typealias_declaration "typealias" . (type_identifier) @name)
  (associatedtype_declaration "associatedtype" . (type_identifier) @name)
  (precedence_group_declaration (simple_identifier) @name)
 ] @type
 (#set! outside "statements"))

(operator_declaration "operator" @name . _ @name) @value
(source_file (property_declaration (pattern (simple_identifier) @name)) @value)
([
  (property_declaration (pattern (simple_identifier) @name) (computed_property)? @body)
  (protocol_property_declaration (pattern (simple_identifier) @name))
  (enum_entry name: (simple_identifier) @name)
 ] @member
 (#set! outside "statements"))

(attribute) @attribute
((attribute) @marks_test (#match? @marks_test "^@(Testing\\.)?Test\\b"))
; With `if:` or a closure, `.disabled` depends on the machine.
((attribute) @marks_skipped
 (#match? @marks_skipped "^@(Testing\\.)?(Test|Suite)\\b")
 (#match? @marks_skipped "\\.disabled\\(\\s*(\"[^\"]*\"\\s*)?\\)\\s*[,)]"))

; XCTest runs the visible instance methods that take and return nothing. A suite's base class may be
; in another file, so a suite is known by its name or that of its parent.
((class_declaration
   [(type_identifier) (user_type) (inheritance_specifier)] @_suite
   (class_body (function_declaration) @marks_test))
 (#match? @_suite "Test")
 (#match? @marks_test "^[^{]*\\bfunc\\s+test\\w*\\s*\\(\\s*\\)(\\s|async|throws)*\\{")
 (#not-match? @marks_test "^[^{]*\\b(private|fileprivate|static|class)\\s+(\\w+\\s+)*func\\b"))
; Only a skip that comes first is certain to happen.
((function_body (statements . (control_transfer_statement) @marks_skipped))
 (#match? @marks_skipped "^throw\\s+XCTSkip\\b"))

(throw_keyword) @gives_up
((call_expression . (simple_identifier) @gives_up)
 (#any-of? @gives_up "fatalError" "preconditionFailure"))
; Swift has no `abstract`, and UIKit requires an `init(coder:)` that few classes can support.
((call_expression . (simple_identifier) @_callee) @marks_abstract
 (#any-of? @_callee "fatalError" "preconditionFailure")
 (#match? @marks_abstract "(?i)overrid|subclass|abstract|init\\(coder:"))

; A label is part of the signature, so only the inner name is taken out.
(parameter) @parameter
(parameter external_name: (simple_identifier) . (simple_identifier) @parameter.name)
(_ "func" "async" @qualifier)

; The grammar wants something between the parentheses of the empty tuple.
((tuple_expression (bang "!" @no_error)) @_tuple (#eq? @_tuple "()"))

(import_declaration) @import
(import_declaration (identifier) @import.module)
(inheritance_specifier) @supertypes
((macro_invocation) @preview (#match? @preview "^#Preview"))

[(comment) (multiline_comment)] @comment
[(line_string_literal) (multi_line_string_literal) (raw_string_literal) (regex_literal)] @string
(interpolated_expression) @interpolation
