if exists("b:current_syntax")
  finish
endif
let b:current_syntax = "maze"

syntax keyword mazeStatement if then else for while break require print otherwise let and or not in on
syntax keyword mazeKeyword at of by pad shaped named gives numbers fenced
syntax keyword mazeConstant true false up down left right orthogonal diagonal king knight
syntax match mazeFunction /\<\K\k*\ze(/
syntax match mazeNumber /\<\d[0-9_]*\>/
syntax match mazeKeyword /^\%(use\|origin\|wrap\|wall\|board\|piece\|pieces\|budget\|var\|fn\|rule\|move\|after\|goal\|example\)\>/
" These words can be names too, so what follows them counts.
syntax match mazeKeyword /^\%(start\|draw\)\ze\s*{/
syntax match mazeKeyword /^opponent\ze\s\+[^=+*: ]/
syntax match mazeKeyword /\<\%(any\|set\|list\)\ze\s\+of\>/
syntax match mazeKeyword /\<list\ze\s\+[^=]\{-}\<of\>/
syntax match mazeStatement /\%(\%(^\|[{;]\)\s*\)\@<=return\ze\s\+\%([-+*]\==\)\@!\S/
syntax match mazeComment "//.*" contains=@Spell

syntax region mazeInput matchgroup=mazeKeyword start=/^input\ze\s*{/ end=/}\@1<=/ contains=mazeEntries
syntax region mazeEntries start=/{/ end=/}/ contained contains=ALLBUT,mazeEscape,mazeInterpolation
syntax keyword mazeInputWord contained board repeat cases ignore int text cell grid once count border counted until end
syntax match mazeInputWord /\%(\%(:\|\<repeat\)\s*\)\@<=\<line\>\|\%(\<ignore\s\+\)\@<=others\>/ contained

syntax region mazeText start=/"/ end=/"\|$/ contains=mazeEscape,mazeInterpolation
syntax match mazeEscape /\\["\\nt{}]/ contained
syntax region mazeInterpolation matchgroup=mazeEscape start=/{/ end=/}\|$/ contained contains=TOP
syntax region mazeText matchgroup=mazeText start=/"""/ end=/^\s*"""/
syntax sync fromstart

highlight default link mazeStatement Statement
highlight default link mazeKeyword Keyword
highlight default link mazeInputWord Keyword
highlight default link mazeConstant Constant
highlight default link mazeFunction Function
highlight default link mazeNumber Number
highlight default link mazeComment Comment
highlight default link mazeText String
highlight default link mazeEscape SpecialChar
