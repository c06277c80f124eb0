package main

import (
	"fmt"
	"reflect"
	"strings"
)

type inputField struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Required bool   `json:"required,omitempty"`
}

type declaration struct {
	Name         string       `json:"name"`
	Params       []inputField `json:"params"`
	ResultFields []inputField `json:"result_fields"`
}

var wireTypes = map[reflect.Kind]string{
	reflect.Int64:   "int",
	reflect.Bool:    "bool",
	reflect.String:  "string",
	reflect.Float64: "double",
}

// fieldsOf derives manifest fields from a struct's json tags. It panics at start-up on a field
// that the contract refuses.
func fieldsOf[T any]() []inputField {
	fields := []inputField{}
	for _, field := range reflect.VisibleFields(reflect.TypeOf(*new(T))) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		kind := field.Type.Kind()
		optional := kind == reflect.Pointer
		if optional {
			kind = field.Type.Elem().Kind()
		}
		wireType, isScalar := wireTypes[kind]
		if !isScalar || name == "" || optional != (options == "omitempty") {
			panic(fmt.Sprintf("%s must be a tagged flat scalar, or a pointer to one with omitempty", field.Name))
		}
		fields = append(fields, inputField{Name: name, Type: wireType, Required: !optional})
	}
	return fields
}
