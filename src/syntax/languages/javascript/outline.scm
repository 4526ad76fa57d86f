(field_definition property: (_) @name) @member

(formal_parameters [(identifier) (object_pattern) (array_pattern) (rest_pattern)] @parameter)
(formal_parameters (assignment_pattern right: (_) @parameter.default) @parameter)
