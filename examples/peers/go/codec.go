package triggers

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
)

// twin is a struct with the declared fields alone, each tagged with its wire name.
func twin(fields []field, typeOf func(reflect.Type) reflect.Type) reflect.Type {
	tagged := make([]reflect.StructField, len(fields))
	for i, f := range fields {
		options := ""
		if f.omitEmpty {
			options = "omitempty"
		}
		tag := reflect.StructTag(fmt.Sprintf(`json:"%s,%s"`, f.Name, options))
		tagged[i] = reflect.StructField{Name: f.source.Name, Type: typeOf(f.source.Type), Tag: tag}
	}
	return reflect.StructOf(tagged)
}

// decoder reads a request in one pass, into a twin of P whose fields are pointers: a nil one is a
// param that was missing or null.
func decoder[P any](params []field) func([]byte) (P, error) {
	envelope := reflect.StructOf([]reflect.StructField{
		{Name: "Params", Type: twin(params, reflect.PointerTo), Tag: `json:"params"`},
	})
	return func(body []byte) (decoded P, err error) {
		request := reflect.New(envelope)
		if json.Unmarshal(body, request.Interface()) != nil {
			return decoded, errors.New("the request does not match the declaration")
		}
		read, target := request.Elem().Field(0), reflect.ValueOf(&decoded).Elem()
		for i, param := range params {
			if read.Field(i).IsNil() {
				return decoded, fmt.Errorf("param %q is required", param.Name)
			}
			target.Field(param.source.Index[0]).Set(read.Field(i).Elem())
		}
		return decoded, nil
	}
}

// encoder gives a value that marshals as the declared fields. A struct whose own tags give every
// name is that value already, unless it has a MarshalJSON or a MarshalText.
func encoder[R any](fields []field) func(R) any {
	isTagged := true
	for _, f := range fields {
		tag := f.source.Tag.Get("json")
		isTagged = isTagged && tag != "" && tag[0] != ','
	}
	_, writesJSON := any(*new(R)).(json.Marshaler)
	_, writesText := any(*new(R)).(encoding.TextMarshaler)
	if isTagged && !writesJSON && !writesText {
		return func(result R) any { return result }
	}
	tagged := twin(fields, func(t reflect.Type) reflect.Type { return t })
	return func(result R) any {
		source, target := reflect.ValueOf(result), reflect.New(tagged).Elem()
		for i, f := range fields {
			target.Field(i).Set(source.Field(f.source.Index[0]))
		}
		return target.Interface()
	}
}
