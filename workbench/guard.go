package workbench

import (
	"crypto/subtle"
	"net/http"
	"path"
	"slices"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// A guard lets through only the user who has the printed address, and only from the
// workbench's own pages.
type guard struct {
	port, token string
	next        http.Handler
}

func (g guard) address() string { return "http://127.0.0.1:" + g.port + "/?token=" + g.token }

// cookie has the port in its name, since all ports of a host share their cookies.
func (g guard) cookie() string { return "crossbranch-" + g.port }

func (g guard) isToken(text string) bool {
	return subtle.ConstantTimeCompare([]byte(text), []byte(g.token)) == 1
}

func (g guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Content-Security-Policy":      contentPolicy,
		"Cross-Origin-Opener-Policy":   "same-origin",
		"Cross-Origin-Resource-Policy": "same-origin",
		"Referrer-Policy":              "same-origin",
		"X-Content-Type-Options":       "nosniff",
		"Cache-Control":                "no-store",
	} {
		w.Header().Set(name, value)
	}
	cookie, err := r.Cookie(g.cookie())
	switch origin := r.Header.Get("Origin"); {
	case r.Host != "127.0.0.1:"+g.port && r.Host != "localhost:"+g.port, origin != "" && origin != "http://"+r.Host:
		http.Error(w, "The workbench answers only at its own address, and only to its own pages.", http.StatusForbidden)
	case g.isToken(r.URL.Query().Get("token")):
		// From here on addresses need no token, so a bookmark holds none that will be stale.
		const month = 30 * 24 * 60 * 60
		http.SetCookie(w, &http.Cookie{Name: g.cookie(), Value: g.token, Path: "/", MaxAge: month, HttpOnly: true, SameSite: http.SameSiteStrictMode})
		g.next.ServeHTTP(w, r)
	case err == nil && g.isToken(cookie.Value) && slices.Contains([]string{"", "none", "same-origin"}, r.Header.Get("Sec-Fetch-Site")):
		g.next.ServeHTTP(w, r)
	default:
		http.Error(w, "Open the address that \"crossbranch browse\" printed, with its token. After that, your bookmarks work.", http.StatusForbidden)
	}
}

// withTypes names the pages' types, which Windows' registry often has wrong.
func withTypes(files http.Handler) http.Handler {
	types := map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8"}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if kind := types[path.Ext(r.URL.Path)]; kind != "" {
			w.Header().Set("Content-Type", kind)
		}
		files.ServeHTTP(w, r)
	})
}
