// Command members prints a Go file that uses every exported function, field and method
// of a package, each at its type. Made from a release, the file compiles only
// against code that still has them all.
//
//	members PACKAGE
package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"log"
	"maps"
	"os"
	"slices"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: members PACKAGE")
	}
	pkg, err := importer.ForCompiler(token.NewFileSet(), "source", nil).Import(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	f := file{imports: map[string]string{}}
	for _, name := range pkg.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		switch declared := pkg.Scope().Lookup(name).(type) {
		case *types.TypeName:
			f.useMembers(concrete(declared.Type()))
		case *types.Func:
			f.add("var _ %s = %s.%s", f.spell(concrete(declared.Type())), pkg.Name(), name)
		}
	}
	fmt.Println("package members")
	for _, path := range slices.Sorted(maps.Keys(f.imports)) {
		fmt.Printf("import %s %q\n", f.imports[path], path)
	}
	for _, line := range f.lines {
		fmt.Println(line)
	}
}

type file struct {
	imports map[string]string // names, by path
	lines   []string
}

func (f *file) spell(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		f.imports[p.Path()] = p.Name()
		return p.Name()
	})
}

func (f *file) add(format string, args ...any) {
	f.lines = append(f.lines, fmt.Sprintf(format, args...))
}

// concrete puts string for each type parameter.
func concrete(t types.Type) types.Type {
	generic, ok := t.(interface{ TypeParams() *types.TypeParamList })
	if !ok || generic.TypeParams().Len() == 0 {
		return t
	}
	arguments := slices.Repeat([]types.Type{types.Typ[types.String]}, generic.TypeParams().Len())
	instance, err := types.Instantiate(nil, t, arguments, true)
	if err != nil {
		log.Fatal(err)
	}
	return instance
}

func (f *file) useMembers(t types.Type) {
	name := f.spell(t)
	if types.Comparable(t) {
		f.add("var _ map[%s]bool", name)
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if field.Exported() {
				f.add("var _ *%s = &new(%s).%s", f.spell(field.Type()), name, field.Name())
			}
		}
	}
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() {
				f.add("var _ %s = (*new(%s)).%s", f.spell(method.Type()), f.spell(receiver), method.Obj().Name())
			}
		}
	}
}
