" Generated WGSL. Neovim has no syntax file for the language.
if exists("b:current_syntax")
  finish
endif

syntax keyword wgslKeyword alias const const_assert diagnostic enable fn let override requires struct var
syntax keyword wgslStatement break case continue continuing default discard else for if loop return switch while
syntax keyword wgslBoolean false true
syntax keyword wgslType array atomic bool f16 f32 i32 ptr sampler sampler_comparison u32
syntax match wgslFunction /\<\h\w*\ze(/
syntax match wgslType /\<\%(vec[234]\|mat[234]x[234]\)[fhiu]\=\>\|\<texture_\w\+/
syntax match wgslAttribute /@\h\w*/
syntax match wgslNumber /\<0x[0-9a-fA-F.]\+\%(p[-+]\=\d\+\)\=[fhiu]\=\|\<\d\+\%(\.\d*\)\=\%(e[-+]\=\d\+\)\=[fhiu]\=\>/
syntax match wgslComment "//.*"
syntax region wgslComment start="/\*" end="\*/"

highlight default link wgslKeyword Keyword
highlight default link wgslStatement Statement
highlight default link wgslBoolean Boolean
highlight default link wgslType Type
highlight default link wgslFunction Function
highlight default link wgslAttribute Special
highlight default link wgslNumber Number
highlight default link wgslComment Comment

let b:current_syntax = "typeshade_wgsl"
