package main

import (
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type generator struct {
	*rand.Rand
	// mistakes is how many parts in a hundred get a wrong type or a typo.
	mistakes int
	// locals has the type of each loop variable in scope, outermost first.
	locals []string
}

func (g *generator) pick(choices []string) string {
	return choices[g.IntN(len(choices))]
}

func (g *generator) testCase() testCase {
	g.mistakes = []int{0, 0, 3, 10}[g.IntN(4)]
	text := g.expression(g.pick(resultTypes), 1+g.IntN(4))
	if g.IntN(100) < g.mistakes {
		text = g.spliced(text, typos)
	}
	c := testCase{CEL: text, Fields: map[string][2]any{}}
	for _, field := range fields {
		scalar, isOptional := strings.CutSuffix(field.declared, "?")
		var value any
		switch {
		case isOptional && g.IntN(2) == 0:
		case scalar == "bool":
			value = g.IntN(2) == 0
		case scalar == "string":
			value = g.text(field.name)
		default:
			value = json.Number(g.pick(numbers[scalar]))
		}
		c.Fields[field.name] = [2]any{field.declared, value}
	}
	return c
}

// spliced puts one of the pieces somewhere in the text, at times in place of a character.
func (g *generator) spliced(text string, pieces []string) string {
	letters := []rune(text)
	at := g.IntN(len(letters) + 1)
	end := min(at+g.IntN(2), len(letters))
	return string(letters[:at]) + g.pick(pieces) + string(letters[end:])
}

// text is a sample of the named kind, or of any kind, and at times a slightly wrong one.
func (g *generator) text(kind string) string {
	if kind == "pattern" && g.IntN(3) > 0 {
		pattern := ""
		for range 1 + g.IntN(4) {
			pattern += g.pick(patternPieces)
		}
		return pattern
	}
	if texts[kind] == nil {
		kind = g.pick([]string{"word", "word", "word", "word", "number", "at", "span"})
	}
	if g.IntN(12) == 0 {
		return g.spliced(g.pick(texts[kind]), slips)
	}
	return g.pick(texts[kind])
}

// A placeholder is a type in angle quotes. After a `>`, it is in the scope of a loop variable.
var placeholder = regexp.MustCompile(`‹(?:([^>›]+)>)?([^›]+)›`)

func (g *generator) expression(t string, depth int) string {
	if g.IntN(100) < g.mistakes {
		t = g.pick(anyTypes)
	}
	if kind, isText := strings.CutPrefix(t, "text "); isText {
		if slices.Contains([]string{"at", "span", "pattern", "zone"}, kind) && g.IntN(3) == 0 {
			return kind
		}
		return strconv.Quote(g.text(kind))
	}
	if at := slices.Index(g.locals, t); at >= 0 && g.IntN(2) == 0 {
		return "v" + strconv.Itoa(at)
	}

	form := g.form(t, depth)
	form = strings.ReplaceAll(form, "Ⓣ", g.pick(anyTypes))
	form = strings.ReplaceAll(form, "Ⓞ", g.pick(orderedTypes))
	form = strings.ReplaceAll(form, "Ⓚ", g.pick(keyTypes))
	form = strings.ReplaceAll(form, "Ⓥ", "v"+strconv.Itoa(len(g.locals)))
	return placeholder.ReplaceAllStringFunc(form, func(found string) string {
		parts := placeholder.FindStringSubmatch(found)
		if parts[1] != "" {
			g.locals = append(g.locals, parts[1])
			defer func() { g.locals = g.locals[:len(g.locals)-1] }()
		}
		// A few go without their parentheses, which puts precedence to the test.
		inner := g.expression(parts[2], depth-1-g.IntN(2))
		if strings.Contains(inner, " ") && g.IntN(8) > 0 {
			return "(" + inner + ")"
		}
		return inner
	})
}

func (g *generator) form(t string, depth int) string {
	switch item, isList := strings.CutPrefix(t, "list "); {
	case depth > 0 && g.IntN(6) == 0:
		return strings.ReplaceAll(g.pick(formsOfAnyType), "Ⓢ", t)
	case isList && depth > 0:
		return strings.ReplaceAll(g.pick(listForms), "Ⓢ", item)
	case isList:
		return "[‹" + item + "›]"
	case depth > 0 && forms[t] != nil:
		return g.pick(forms[t])
	default:
		return g.pick(leaves[t])
	}
}
