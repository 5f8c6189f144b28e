|SLD.data.version|1
||K|KEYWORDS|WPMEM
pages.asm|1||0|-1|-1|Z|pages.size:16384,pages.count:8,slots.count:4,slots.adr:0,16384,32768,49152
pages.asm|7||0|2|32768|L|,start,,+used
pages.asm|7||4|2|32768|T|
pages.asm|8||0|2|32770|L|,start,port,+local
pages.asm|8||0|2|32770|K|; WPMEM
pages.asm|8||0|2|32770|T|
pages.asm|9||0|2|32773|T|
pages.asm|10||0|2|32775|T|
pages.asm|11||0|2|32778|T|
pages.asm|14||0|1|49152|L|other,near,
pages.asm|14||0|1|49152|T|
pages.asm|15||0|1|49154|T|
pages.asm|18||0|3|49152|L|,far,,+used
pages.asm|18||0|3|49152|T|
pages.asm|19||0|3|49154|T|
pages.asm|20||0|-1|3|L|,size,,+equ
