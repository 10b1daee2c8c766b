; inherits: typescript

; Helix has no semantic tokens, so the dialect's own types are named here.
((type_identifier) @type.builtin
  (#match? @type.builtin "^(bool|[iu]32|f(16|32|64)|vec[234]\\w{0,3}|mat[234]\\w{0,5}|array|atomic|storage|uniform|workgroup|override|sampler(_comparison)?|texture_\\w+)$"))

(decorator "@" @attribute (identifier) @attribute)

(decorator "@" @attribute (call_expression function: (identifier) @attribute))
