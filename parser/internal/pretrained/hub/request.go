package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// A remoteFile is what the hub says of a file.
type remoteFile struct {
	name, url, commit string
	etag              string // the SHA-256 of a large file, and git's hash of a small one
}

const (
	maxTries = 7               // in a row that bring nothing
	maxWait  = 5 * time.Minute // that a server may ask for
)

// retry repeats what fails in a way that may pass, after a wait that doubles.
func retry[T any](ctx context.Context, firstWait time.Duration, try backoff.Operation[T]) (T, error) {
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval, waits.Multiplier = firstWait, 2
	return backoff.Retry(ctx, try, backoff.WithBackOff(waits), backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(0))
}

var errNotFound = errors.New("check the name; a private model needs HF_TOKEN")

// request asks for the bytes of url from an offset on. Its error is permanent
// unless another try may help.
func (r repository) request(ctx context.Context, client *http.Client, method, url string, offset int64) (*http.Response, error) {
	if r.Offline {
		return nil, backoff.Permanent(errOffline)
	}
	request, err := http.NewRequestWithContext(ctx, method, url, nil)
	if err != nil {
		return nil, backoff.Permanent(err)
	}
	request.Header.Set("Accept-Encoding", "identity")
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	if r.Token != "" { // net/http leaves it out of a redirect to another host
		request.Header.Set("Authorization", "Bearer "+r.Token)
	}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" && method == http.MethodHead {
		return nil, backoff.Permanent(err) // a machine with no network should say so at once
	}
	if err != nil || response.StatusCode < http.StatusBadRequest || offset > 0 && response.StatusCode == http.StatusRequestedRangeNotSatisfiable {
		return response, err
	}
	response.Body.Close()
	return nil, refusal(url, response)
}

func refusal(url string, response *http.Response) error {
	switch status := response.StatusCode; {
	case status == http.StatusNotFound:
		return backoff.Permanent(fmt.Errorf("%s: %s (%w)", url, response.Status, errNotFound))
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return backoff.Permanent(fmt.Errorf("%s: %s (%s)", url, response.Status, errNotFound.Error()))
	case status < http.StatusInternalServerError && status != http.StatusTooManyRequests && status != http.StatusRequestTimeout:
		return backoff.Permanent(fmt.Errorf("%s: %s", url, response.Status))
	}
	busy := fmt.Errorf("%s: %s (the server is busy or down: try again later)", url, response.Status)
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil && seconds > 0 {
		return fmt.Errorf("%w, %w", busy, backoff.RetryAfter(min(seconds, int(maxWait.Seconds()))))
	}
	return busy
}

func (r repository) describe(ctx context.Context, revision, file string) (remoteFile, error) {
	// A large file's redirect leads to a store that knows neither commit nor hash.
	client := &http.Client{Timeout: r.Timeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		const maxRedirects = 10
		if next.Response.Header.Get("X-Repo-Commit") != "" && next.Response.Header.Get("X-Linked-Etag") != "" || len(via) > maxRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	url := strings.Join([]string{r.Endpoint, r.name, "resolve", revision, file}, "/")
	response, err := retry(ctx, r.Patience, func() (*http.Response, error) { return r.request(ctx, client, http.MethodHead, url, 0) })
	if err != nil {
		return remoteFile{}, err
	}
	defer response.Body.Close()
	etag := cmp.Or(response.Header.Get("X-Linked-Etag"), response.Header.Get("ETag"))
	etag = strings.Trim(strings.TrimPrefix(etag, "W/"), `"`)
	if !etagPattern.MatchString(etag) {
		return remoteFile{}, fmt.Errorf("%s does not come with its hash, so something other than the hub has answered", url)
	}
	return remoteFile{file, url, response.Header.Get("X-Repo-Commit"), etag}, nil
}
