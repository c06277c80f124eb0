package main

import "strings"

// In these forms, ‹int› is an expression of that type. Ⓢ is the type that is asked for, Ⓣ is any
// type, Ⓞ is one with an order, Ⓚ is one that a map's keys may have, and Ⓥ is a new loop variable.

// list splits at a `;` or a line break.
func list(items string) []string {
	var all []string
	for item := range strings.SplitSeq(strings.ReplaceAll(items, "\n", ";"), ";") {
		all = append(all, strings.TrimSpace(item))
	}
	return all
}

var fields = []struct{ name, declared string }{
	{"i", "int"}, {"j", "int"}, {"d", "double"}, {"e", "double"}, {"b", "bool"}, {"c", "bool"},
	{"s", "string"}, {"t", "string"}, {"at", "string"}, {"span", "string"}, {"zone", "string"},
	{"pattern", "string"}, {"os", "string?"}, {"oi", "int?"},
}

var (
	resultTypes  = list("bool; bool; bool; int; int; uint; double; string; string")
	keyTypes     = list("int; uint; bool; string; string")
	orderedTypes = list("int; uint; double; string; bytes; bool; timestamp; duration")
	anyTypes     = list(`int; int; uint; double; string; string; bytes; bool; timestamp; duration
		type; null; dyn; map; list int; list string`)
)

var numbers = map[string][]string{
	"int": list(`0; 1; 2; 3; 5; -1; -7; 60; 1000000; 1767225600; 9007199254740993; 253402300800
		9223372036854775807; -9223372036854775808`),
	"double": list(`0; 1; 2; 5; -3; 0.5; 2.5; -0.1; 1000000; 123456.789; 1e-5; 1e21; 1e300
		9007199254740992; 9223372036854775808; -9223372036854775808; 18446744073709551616`),
}

var texts = map[string][]string{
	"word": append(list(`; a; ab; abc; A; k; a-b.c; é; É; ١٢٣; 123; 😀; ſ; a b; _; true; T; f
		FALSE; {; a{2}; [; &; ~; <a>`), "a\nb", " ", "\u00a0", "\v"),
	"number": list(`0; 7; -7; +7; 007; 1_000; 0x10; 1.5; .5; 5.; 1e3; 1E-3; 1e999; 1e-999; NaN; inf
		-Infinity; +nan; 0x1p-2; -0; 9223372036854775808; 18446744073709551615`),
	"at": list(`2026-01-01T00:00:00Z; 2026-01-01T01:30:00+02:00; 2024-02-29T23:59:59.999Z
		2026-03-29T01:00:00.123456789-00:30; 1969-12-31T23:59:59.5Z; 0001-01-01T00:00:00Z
		9999-12-31T23:59:59Z; 2025-03-01; 2016-12-31T23:59:60Z; 2026-07-04T12:00:00.1234567891Z`),
	"span": list(`0; 1s; 1h30m; 1.5h; -90m; +2ms; 1µs; 1μs; 1us; 7ns; .5s; 1.s; 1h 30m; 1d; 3months
		0.000000001h; 2562047h; 2562048h; 86400s; 1.0000000005s; 9223372036854775807ns`),
	"zone": list(`UTC; ; +02:00; -00:30; 05:45; -8:00; +24:00; +1:75; Europe/Paris; Asia/Kolkata
		America/Los_Angeles; Mars/Base`),
	"pattern": list(`^a; ^\d+$; ^\w+$; ^\w{1,255}$; ^[\w-.]+$; [a-z; (?i)^é$; \bb; ^\S*$; a|`),
}

var patternPieces = append(list(`a; b; é; k; .; ^; $; *; +; ?; *?; |; (; ); (a); (?:b); (?i); (?s)
	(?m); (?U); (?x); (?u); (?-i); (?i:s); (?P<n>a); (?<m>b); (?=a); {; }; {2}; {1,}; {,2}; {2,1}
	{1001}; { 1}; [; ]; [^; [a-c]; [^a]; []a]; [a-]; [\d-x]; [^\W]; [[:alpha:]]; [[:^digit:]]; [a&&b]
	[a[b]]; [+--]; [a~~b]; -; &; \d; \D; \w; \W; \s; \S; \b; \B; \A; \z; \Z; \pL; \p{Greek}; \PN
	\p{^Lu}; \p{Any}; \p{Emoji}; \x41; \x{e9}; \u00e9; \101; \0; \1; \n; \v; \.; \-; \_; \<; \e
	\Qa.\E; \Q; \C; #; \`), " ")

var slips = append(list("; 0; 9; -; +; .; ,; :; _; t; z; e; é"), " ")

var typos = append(list(`; (; ); [; ]; {; }; ,; .; !; -; ?; :; "; '; \; 0; u; e; r; b; x; _; //; =
	&; in; if; .?; é`), " ", "\n", "`")

var leaves = map[string][]string{
	"int": list(`i; j; i; j; 0; 1; 2; 3; -1; 10; 0x1F; -0x10; 007; 9223372036854775807
		-9223372036854775808; oi == null ? 0 : oi; oi != null ? oi : 1`),
	"uint":   list("0u; 1u; 2U; 7u; 0xFFu; 18446744073709551615u; uint(j)"),
	"double": list("d; e; d; e; 0.0; -0.0; 1.0; 2.5; .5; -1.5; 1e3; 1E-7; 1e308; 0.1"),
	"bool":   list("b; c; b; c; true; false; os == null; oi != null; os == s; null != os"),
	"string": list(`s; t; s; t; ‹text word›; ‹text word›; ‹text number›; 'a'; r"\d"; """a"b"""
		'\x41\101\u00e9\U0001F600'; "\a\?\'\xff"; R'''\'''; os == null ? "" : os; os`),
	"bytes":     list(`b""; b"a"; b'ab'; b"\xff"; b"é"; b"\303\251"; br"\n"; bytes(s)`),
	"timestamp": list("timestamp(‹text at›); timestamp(‹text at›); timestamp(i)"),
	"duration":  list("duration(‹text span›)"),
	"type": list(`int; uint; double; string; bool; bytes; list; map; type; null_type
		google.protobuf.Timestamp; google.protobuf.Duration`),
	"null": list("null"),
	"dyn":  list("dyn(‹Ⓣ›); dyn(‹Ⓞ›); [‹Ⓣ›, ‹Ⓞ›][1]"),
	"map":  list(`{}; {"a": 1}; {"a": ‹int›, "b": ‹Ⓣ›}; {‹Ⓚ›: ‹Ⓣ›}; {1: "a", 2u: "b",}`),
}

var formsOfAnyType = list(`‹bool› ? ‹Ⓢ› : ‹Ⓢ›; ‹bool› ? ‹Ⓢ› : ‹Ⓢ›; ‹list Ⓢ›[0]; ‹list Ⓢ›[‹int›]
	{"k": ‹Ⓢ›}.k; {‹Ⓚ›: ‹Ⓢ›}[‹Ⓚ›]; {1: ‹Ⓢ›, 2: ‹Ⓢ›}[‹int›]; dyn(‹Ⓢ›); ‹dyn›; ‹map›.a
	‹list Ⓢ›[‹dyn›]; ‹map›[‹dyn›]`)

var listForms = list(`[]; [‹Ⓢ›, ‹Ⓢ›]; [‹Ⓢ›, ‹Ⓢ›, ‹Ⓢ›,]; ‹list Ⓢ› + ‹list Ⓢ›
	‹list Ⓢ›.filter(Ⓥ, ‹Ⓢ>bool›); ‹list Ⓣ›.map(Ⓥ, ‹Ⓣ>Ⓢ›); ‹list Ⓣ›.map(Ⓥ, ‹Ⓣ>bool›, ‹Ⓣ>Ⓢ›)
	{‹Ⓚ›: 1}.map(Ⓥ, ‹Ⓚ>Ⓢ›)`)

var forms = map[string][]string{
	"bool": list(`!‹bool›; !!‹bool›; ‹bool› && ‹bool›; ‹bool› || ‹bool›; ‹bool› && ‹bool› || ‹bool›
		‹Ⓣ› == ‹Ⓣ›; ‹Ⓣ› != ‹Ⓣ›; ‹Ⓞ› == ‹Ⓞ›; ‹Ⓞ› < ‹Ⓞ›; ‹Ⓞ› <= ‹Ⓞ›; ‹Ⓞ› > ‹Ⓞ›; ‹Ⓞ› >= ‹Ⓞ›
		dyn(‹int›) < ‹double›; dyn(‹uint›) == ‹double›; dyn(‹int›) >= ‹uint›; ‹Ⓣ› == null
		‹Ⓣ› in ‹list Ⓣ›; ‹Ⓚ› in ‹map›; ‹Ⓞ› in [‹Ⓞ›, ‹Ⓣ›]; has(‹map›.a); has(‹dyn›.a)
		‹string›.contains(‹string›); ‹string›.startsWith(‹string›); ‹string›.endsWith(‹string›)
		‹string›.matches(‹text pattern›); s.matches(‹text pattern›); matches(t, ‹text pattern›)
		‹list Ⓣ›.all(Ⓥ, ‹Ⓣ>bool›); ‹list Ⓣ›.exists(Ⓥ, ‹Ⓣ>bool›); ‹map›.all(Ⓥ, ‹string>bool›)
		‹list Ⓣ›.exists_one(Ⓥ, ‹Ⓣ>bool›); ‹dyn›.exists(Ⓥ, ‹dyn>bool›); bool(‹string›); bool(‹bool›)
		os != null && os.startsWith(‹string›); oi == null || oi > ‹int›; type(‹Ⓣ›) == ‹type›`),
	"int": list(`‹int› + ‹int›; ‹int› - ‹int›; ‹int› * ‹int›; ‹int› / ‹int›; ‹int› % ‹int›; -‹int›
		size(‹string›); ‹bytes›.size(); size(‹list Ⓣ›); ‹map›.size(); int(‹Ⓞ›); int(‹double›)
		int(‹text number›); ‹timestamp›.getFullYear(); ‹timestamp›.getMonth(‹text zone›)
		‹timestamp›.getDayOfYear(‹text zone›); ‹timestamp›.getDayOfMonth(); ‹timestamp›.getDate()
		‹timestamp›.getDayOfWeek(‹text zone›); ‹timestamp›.getHours(); ‹timestamp›.getSeconds()
		‹timestamp›.getHours(‹text zone›); ‹timestamp›.getMinutes(‹text zone›)
		‹timestamp›.getMilliseconds(); ‹duration›.getHours(); ‹duration›.getMinutes()
		‹duration›.getSeconds(); ‹duration›.getMilliseconds()`),
	"uint": list(`‹uint› + ‹uint›; ‹uint› - ‹uint›; ‹uint› * ‹uint›; ‹uint› / ‹uint›; ‹uint› % ‹uint›
		uint(‹int›); uint(‹double›); uint(‹text number›); uint(‹Ⓞ›)`),
	"double": list(`‹double› + ‹double›; ‹double› - ‹double›; ‹double› * ‹double›; -‹double›
		‹double› / ‹double›; double(‹int›); double(‹uint›); double(‹text number›); double(‹Ⓞ›)`),
	"string": list("‹string› + ‹string›; string(‹Ⓞ›); string(‹Ⓞ›); string(‹double›); string(‹dyn›)"),
	"bytes":  list("‹bytes› + ‹bytes›; bytes(‹string›); bytes(‹bytes›)"),
	"timestamp": list(`‹timestamp› + ‹duration›; ‹duration› + ‹timestamp›; ‹timestamp› - ‹duration›
		timestamp(‹text at›); timestamp(‹Ⓞ›)`),
	"duration": list(`‹timestamp› - ‹timestamp›; ‹duration› + ‹duration›; ‹duration› - ‹duration›
		duration(‹text span›); duration(‹Ⓞ›)`),
	"type": list("type(‹Ⓣ›)"),
}
