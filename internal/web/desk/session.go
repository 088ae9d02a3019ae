package desk

import (
	"errors"
	"net/http"
	"net/url"
	"time"

	"argh-intake/queue"
)

const sessionCookie = "argh_session"

// SignInPath is where the holder of a link's secret signs in.
func SignInPath(link queue.Secret) string {
	return "/desk/sign-in?" + url.Values{"key": {string(link)}}.Encode()
}

// signIn redirects even a wrong key, so that no page has a secret in its address.
func (v *visit) signIn() error {
	v.w.Header().Set("Referrer-Policy", "no-referrer")
	link := queue.Secret(v.r.URL.Query().Get("key"))
	if link == "" {
		return errBadLink
	}
	var session queue.Secret
	err := v.queue.Write(v.r.Context(), func(tx queue.Tx) (err error) {
		session, err = tx.SignIn(link)
		return err
	})
	if errors.Is(err, queue.ErrNotFound) {
		return v.redirect("/desk/sign-in")
	} else if err != nil {
		return err
	}
	v.setCookie(sessionCookie, string(session), queue.SessionTerm)
	return v.redirect("/desk")
}

func (v *visit) signOut() error {
	if err := v.queue.Write(v.r.Context(), func(tx queue.Tx) error { return tx.SignOut(v.session()) }); err != nil {
		return err
	}
	v.setCookie(sessionCookie, "", -time.Second)
	return v.redirect("/desk")
}

// signedIn asks the queue each time, so that a revocation takes effect at once.
func signedIn(act action) action {
	return func(v *visit) (err error) {
		if v.triage.By, err = v.view.SignedIn(v.session()); errors.Is(err, queue.ErrNotFound) {
			return errSignedOut
		} else if err != nil {
			return err
		}
		return act(v)
	}
}

func (v *visit) session() queue.Secret { return queue.Secret(v.cookie(sessionCookie)) }

func (v *visit) cookie(name string) string {
	cookie, err := v.r.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (v *visit) setCookie(name, value string, term time.Duration) {
	http.SetCookie(v.w, &http.Cookie{
		Name: name, Value: value, Path: v.mounted("/desk"), MaxAge: int(term.Seconds()),
		HttpOnly: true, Secure: v.public.Scheme == "https",
		SameSite: http.SameSiteLaxMode, // Strict would sign out whoever follows a link from a chat
	})
}
