package main

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	_ "time/tzdata"

	"cel.dev/cel-go/cel"
)

type testCase struct {
	CEL string `json:"cel"`
	// Fields has each field's declared type and its JSON. A `?` ends an optional's type.
	Fields map[string][2]any `json:"fields"`

	// Verdict is "refused", "error", "compound" for a value that JSON has no scalar for, or the
	// type of Value.
	Verdict string `json:"verdict"`
	Value   any    `json:"value"`
	Reason  string `json:"reason,omitempty"`
}

var declaredTypes = map[string]*cel.Type{
	"int": cel.IntType, "bool": cel.BoolType, "string": cel.StringType, "double": cel.DoubleType,
}

// standard is the standard library, with cel-go's own checks of literals.
var standard = must(cel.NewEnv(cel.ASTValidators(
	cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals(), cel.ValidateRegexLiterals(),
)))

// Cases share their declarations, and an environment is slow to make.
var environments = map[string]*cel.Env{}

func environment(c testCase) *cel.Env {
	names := map[string]string{}
	for name, field := range c.Fields {
		names[name] = field[0].(string)
	}
	key := fmt.Sprint(names)
	if environments[key] == nil {
		var variables []cel.EnvOption
		for name, declared := range names {
			scalar, isOptional := strings.CutSuffix(declared, "?")
			t := declaredTypes[scalar]
			if isOptional {
				t = cel.NullableType(t)
			}
			variables = append(variables, cel.Variable(name, t))
		}
		environments[key] = must(standard.Extend(variables...))
	}
	return environments[key]
}

func compile(c testCase, isOptimized bool) (cel.Program, error) {
	env := environment(c)
	ast, issues := env.Compile(c.CEL)
	if issues.Err() != nil {
		return nil, issues.Err()
	}
	if isOptimized {
		return env.Program(ast, cel.EvalOptions(cel.OptOptimize))
	}
	return env.Program(ast)
}

// record gives each field the Go type that its declaration says.
func (c testCase) record() map[string]any {
	record := map[string]any{}
	for name, field := range c.Fields {
		record[name] = field[1]
		if number, isNumber := field[1].(json.Number); isNumber {
			if strings.HasPrefix(field[0].(string), "int") {
				record[name] = must(number.Int64())
			} else {
				record[name] = must(number.Float64())
			}
		}
	}
	return record
}

func judge(c testCase) testCase {
	program, err := compile(c, false)
	if err != nil {
		c.Verdict = "refused"
		c.Reason, _, _ = strings.Cut(err.Error(), "\n")
		return c
	}
	value, _, err := program.Eval(c.record())
	if err != nil {
		c.Verdict, c.Reason = "error", err.Error()
		return c
	}
	c.Verdict = "compound"
	switch name := value.Type().TypeName(); name {
	case "null_type":
		c.Verdict = name
	case "int", "uint", "bool", "string", "double":
		if d, isDouble := value.Value().(float64); !isDouble || !math.IsNaN(d-d) {
			c.Verdict, c.Value = name, value.Value()
		}
	}
	return c
}
