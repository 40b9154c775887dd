package cell

import (
	"fmt"
	"math"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// Convert changes a value of the type from into one of the type to. It matches
// a struct's fields by name, and changes a number's kind only if nothing is lost.
func Convert(v *Value, from, to *Column) error {
	switch {
	case v.Kind == Null:
	case v.Kind == List && to.Kind == List:
		for i := range v.Items {
			if v.Items[i].Kind.fits(to.Children[0].Kind) {
				continue
			}
			if err := Convert(&v.Items[i], &from.Children[0], &to.Children[0]); err != nil {
				return err
			}
		}
	case v.Kind == Struct && to.Kind == Struct:
		return convertStruct(v, from.Children, to.Children)
	case v.Kind >= List && to.Kind == Null:
		*v = OfString(string(AppendJSON(nil, v, from)))
	default:
		return ConvertScalar(v, to.Kind)
	}
	return nil
}

// fits reports whether a value of kind k is a scalar of kind to as it stands.
func (k Kind) fits(to Kind) bool { return k < List && (k == to || k.IsInt() && to.IsInt()) }

// fits reports whether Convert has nothing to do to the values of c's type.
func (c *Column) fits(to *Column) bool {
	if c.Kind < List {
		return c.Kind.fits(to.Kind) || c.Kind.IsFloat() && to.Kind.IsFloat()
	}
	if c.Kind != to.Kind || c.Kind == Struct && !sameNames(c.Children, to.Children) {
		return false
	}
	for i := range c.Children {
		if !c.Children[i].fits(&to.Children[i]) {
			return false
		}
	}
	return true
}

func sameNames(a, b []Column) bool {
	for i := range min(len(a), len(b)) {
		if a[i].Name != b[i].Name {
			return false
		}
	}
	return len(a) == len(b)
}

func convertStruct(v *Value, from, to []Column) error {
	if sameNames(from, to) {
		for i := range to {
			if err := Convert(&v.Items[i], &from[i], &to[i]); err != nil {
				return fmt.Errorf("%s: %w", to[i].Name, err)
			}
		}
		return nil
	}
	fields := make([]Value, len(to))
	for i := range to {
		if at := Index(from, to[i].Name); at >= 0 {
			fields[i] = v.Items[at]
			if err := Convert(&fields[i], &from[at], &to[i]); err != nil {
				return fmt.Errorf("%s: %w", to[i].Name, err)
			}
		}
	}
	v.Items = fields
	return nil
}

// ConvertScalar is Convert for a value that is not nested.
func ConvertScalar(v *Value, to Kind) error {
	const exact = 1 << 53
	switch {
	case v.Kind == Null, v.Kind == to, to == Null, v.Kind.IsInt() && to.IsInt(), v.Kind.IsFloat() && to.IsFloat():
	case v.Kind.IsInt() && to.IsFloat():
		*v = OfFloat(float64(v.Int))
	case v.Kind.IsFloat() && to.IsInt() && v.Float() == math.Trunc(v.Float()) && math.Abs(v.Float()) <= exact:
		*v = OfInt(int64(v.Float())) // pandas makes floats of whole numbers that can be null
	case v.Kind < String && to == String:
		*v = OfString(v.Format())
	default:
		return fmt.Errorf("has %s where %s should be", v.Kind, to)
	}
	return nil
}

// AppendJSON appends v to dst as JSON, in which a float that is not finite is null.
func AppendJSON(dst []byte, v *Value, column *Column) []byte {
	switch {
	case v.Kind == Null, v.Kind.IsFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		return append(dst, "null"...)
	case v.Kind == String:
		return appendQuoted(dst, v.Text)
	case v.Kind == List:
		dst = append(dst, '[')
		for i := range v.Items {
			dst = AppendJSON(appendComma(dst, i), &v.Items[i], &column.Children[0])
		}
		return append(dst, ']')
	case v.Kind == Struct:
		dst = append(dst, '{')
		for i := range v.Items {
			dst = append(appendQuoted(appendComma(dst, i), column.Children[i].Name), ':')
			dst = AppendJSON(dst, &v.Items[i], &column.Children[i])
		}
		return append(dst, '}')
	case v.Kind.IsFloat():
		return appendFloat(dst, v.Float(), column.Kind)
	case v.Kind == Bool:
		return strconv.AppendBool(dst, v.Int != 0)
	}
	return strconv.AppendInt(dst, v.Int, 10)
}

func appendComma(dst []byte, index int) []byte {
	if index == 0 {
		return dst
	}
	return append(dst, ',')
}

// appendFloat gives a whole number a point, so that readers that guess a
// column's type guess right.
func appendFloat(dst []byte, f float64, kind Kind) []byte {
	if f == math.Trunc(f) && math.Abs(f) < 1e15 {
		return strconv.AppendFloat(dst, f, 'f', 1, 64)
	}
	if kind == Float32 {
		return strconv.AppendFloat(dst, f, 'g', -1, 32)
	}
	return strconv.AppendFloat(dst, f, 'g', -1, 64)
}

// appendQuoted also escapes what Python's splitlines takes for a line end.
func appendQuoted(dst []byte, text string) []byte {
	dst = append(dst, '"')
	done := 0
	for i, r := range text {
		if !unicode.IsControl(r) && r != '"' && r != '\\' && r != '\u2028' && r != '\u2029' {
			continue
		}
		switch dst = append(dst, text[done:i]...); r {
		case '"', '\\':
			dst = append(dst, '\\', byte(r))
		case '\n':
			dst = append(dst, `\n`...)
		default:
			dst = fmt.Appendf(dst, `\u%04x`, r)
		}
		done = i + utf8.RuneLen(r)
	}
	return append(append(dst, text[done:]...), '"')
}
