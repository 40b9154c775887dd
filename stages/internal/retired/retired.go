// Package retired knows where to get the models that a release had built in.
package retired

import "fmt"

const (
	fromSource  = "-m configs/dutch/first.model, from crossbranch's source,"
	fromHistory = "in a clone of crossbranch, \"git show 3965989:configs/%s.model >earlier.model\" gets it, and -m earlier.model"
)

var byHash = map[string]string{
	"e43e7320f4ca35c38a97a44cef56c9c864b3a8027ff79cc1d7ecde18fa04b11d": fromSource,
	"e2b01605127621eb2031680895d31ec82e5cf649a0c114fc384143d8d5409f11": fmt.Sprintf(fromHistory, "dutch/dutch"),
	"525c773bc0bc498ed0a431cc7e3e7f2bfc0016e3c8548fb992b3ed1da5492233": fmt.Sprintf(fromHistory, "dutch/accurate"),
	"6be8068ca8c52f70000be0f98811f8ca3650d0ec209b2e5c2d9573a38400b6a0": fmt.Sprintf(fromHistory, "german/german"),
	"b3ce1117c6c1965b07b784cb78c1e9f004db4bc3f087da85e332384f7a451d2f": fmt.Sprintf(fromHistory, "german/accurate"),
	"bb5d7527913689b70df7be43ef98f7894c2b1f3981e15f2ee0b6d28055381078": fmt.Sprintf(fromHistory, "english/english"),
	"ade022b2d82c7565e7890cd22aee6fa21082a73622a94840936488b062d6ada3": fmt.Sprintf(fromHistory, "english/accurate"),
}

// Advice says how to get the model with that hash. It ends in the flag that names the
// model, for the caller to add what that does.
func Advice(hash string) (advice string, known bool) {
	advice, known = byHash[hash]
	return advice, known
}
