package triggers

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// InputField is one param or result field of a manifest.
type InputField struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Required bool   `json:"required,omitempty"`
}

// Declaration is one lookup of a manifest.
type Declaration struct {
	Name         string       `json:"name"`
	Params       []InputField `json:"params"`
	ResultFields []InputField `json:"result_fields"`
}

// field is a declared field, and the struct field that holds its value.
type field struct {
	InputField
	source    reflect.StructField
	omitEmpty bool
}

func deriveParams(params reflect.Type) ([]field, error) {
	fields, err := derive(params)
	for _, f := range fields {
		if !f.Required {
			err = errors.Join(err, fmt.Errorf("param %q is optional, but every param is required", f.Name))
		}
	}
	return fields, err
}

func deriveResult(result reflect.Type) ([]field, error) {
	fields, err := derive(result)
	if err == nil && len(fields) == 0 {
		return nil, errors.New("the result declares no field")
	}
	for _, f := range fields {
		isPointer := f.source.Type.Kind() == reflect.Pointer
		if f.omitEmpty != isPointer || f.Required == isPointer {
			const rule = "an optional is a pointer with omitempty, and nothing else"
			err = errors.Join(err, fmt.Errorf("result field %q: %s", f.Name, rule))
		}
	}
	return fields, err
}

func derive(record reflect.Type) ([]field, error) {
	if record.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%s is not a struct", record)
	}
	var fields []field
	for source := range record.Fields() {
		if (!source.IsExported() && !source.Anonymous) || source.Tag.Get("json") == "-" {
			continue
		}
		f, err := deriveField(source)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", source.Name, err)
		}
		if slices.ContainsFunc(fields, func(other field) bool { return other.Name == f.Name }) {
			return nil, fmt.Errorf("two fields are named %q", f.Name)
		}
		fields = append(fields, f)
	}
	return fields, nil
}

func deriveField(source reflect.StructField) (field, error) {
	tag := strings.Split(source.Tag.Get("json"), ",")
	f := field{source: source, omitEmpty: slices.Contains(tag[1:], "omitempty")}
	f.Name, f.Required = tag[0], !f.omitEmpty
	if f.Name == "" {
		f.Name = snakeCase(source.Name)
	}
	if slices.Contains(tag[1:], "string") {
		return f, errors.New("the json option ,string would send a string under another type")
	}

	var err error
	if f.Type, err = wireType(source.Type); err != nil {
		return f, err
	}
	for option := range strings.SplitSeq(source.Tag.Get("manifest"), ",") {
		if declared, isOverride := strings.CutPrefix(option, "type="); isOverride {
			if !travelsAs(f.Type, declared) {
				return f, fmt.Errorf("it is declared %s, but marshals as %s", declared, f.Type)
			}
			f.Type = declared
		}
		f.Required = f.Required || option == "required"
	}
	return f, nil
}

// wireType is the type that a value marshals as, which a MarshalJSON of its own may decide.
func wireType(t reflect.Type) (string, error) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	zero := reflect.Zero(t)
	isNumber := zero.CanInt() || zero.CanUint() || zero.CanFloat()
	if !isNumber && t.Kind() != reflect.Bool && t.Kind() != reflect.String {
		return "", fmt.Errorf("%s is not a flat scalar", t)
	}
	var marshalled any
	if body, err := json.Marshal(zero.Interface()); err == nil {
		_ = json.Unmarshal(body, &marshalled)
	}
	switch marshalled.(type) {
	case bool:
		return "bool", nil
	case string:
		return "string", nil
	case float64:
		if zero.CanFloat() {
			return "double", nil
		}
		return "int", nil
	}
	return "", fmt.Errorf("%s does not marshal as a flat scalar", t)
}

func travelsAs(actual, declared string) bool {
	isNumber := func(name string) bool { return name == "int" || name == "double" }
	return actual == declared || (isNumber(actual) && isNumber(declared))
}

var (
	acronymThenWord = regexp.MustCompile(`([A-Z]+)([A-Z][a-z])`)
	wordThenCapital = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

func snakeCase(name string) string {
	name = acronymThenWord.ReplaceAllString(name, "${1}_$2")
	return strings.ToLower(wordThenCapital.ReplaceAllString(name, "${1}_$2"))
}
