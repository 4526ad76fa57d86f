((function_definition name: (_) @name body: (_) @body) @test
 (#match? @name "^test")
 (#set! outside "function_definition"))
(function_definition name: (_) @name body: (_) @body) @function
(class_definition name: (_) @name) @type
((assignment left: (identifier) @name) @value
 (#set! outside "function_definition"))

(decorated_definition) @wrapper
(decorator) @attribute
((decorator) @marks_skipped (#match? @marks_skipped "^@(pytest\\.mark|unittest)\\.skip(\\W|$)"))
; A mark on a whole module or class, or a module that skips itself under no condition.
((module (expression_statement) @_mark) @skipped
 (#match? @_mark "^pytestmark\\s*=(?s:.*)\\bmark\\.skip\\b|^pytest\\.skip\\("))
((class_definition body: (block (expression_statement) @_mark)) @skipped
 (#match? @_mark "^pytestmark\\s*=(?s:.*)\\bmark\\.skip\\b"))
; So does a class whose set-up skips under no condition.
((class_definition body: (block (function_definition
   name: (_) @_name
   body: (block [(expression_statement) (raise_statement)] @_skip)))) @skipped
 (#any-of? @_name "setUp" "setup_method")
 (#match? @_skip "^(self\\.skipTest|pytest\\.skip|raise (unittest\\.)?SkipTest)\\b"))
((decorator) @marks_abstract (#match? @marks_abstract "abstractmethod"))
((raise_statement . (_) @_error) @gives_up (#match? @_error "^NotImplementedError"))

(parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @parameter)
(parameters (typed_parameter . (_) @parameter.name) @parameter)
(parameters (_ name: (_) @parameter.name value: (_) @parameter.default) @parameter)

(import_statement name: (dotted_name) @import @import.module)
(import_statement name: (aliased_import name: (_) @import.module) @import)
(import_from_statement module_name: (_) @import.module) @import
(import_from_statement name: [(dotted_name) @import.name (aliased_import name: (_) @import.name)])
(class_definition superclasses: (_) @supertypes)

(comment) @comment
(string) @string
(interpolation) @interpolation
