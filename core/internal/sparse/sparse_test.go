package sparse_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/portao-gate/portao/core/internal/sparse"
)

type Inner struct {
	Text   string      `json:"text"`
	Number int64       `json:"number,omitempty"`
	Pairs  [][2]string `json:"pairs,omitempty"`
	Hidden bool        `json:"-"`
}

type outer struct {
	Inner
	Untagged bool
	Table    map[string]*Inner `json:"table,omitempty"`
	List     []*Inner          `json:"list,omitempty"`
	Optional *Inner            `json:"optional,omitempty"`
}

var compact = sparse.Separators{Comma: ",", Colon: ":"}

func standard(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return text.String()
}

func TestAgreesWithEncodingJSON(t *testing.T) {
	values := rapid.Make[outer]()
	for seed := range 300 {
		value := values.Example(seed)
		want := standard(value)
		if got := string(sparse.Line(value, compact)); got != want {
			t.Fatalf("wrote %swant  %s", got, want)
		}
		var read outer
		if err := sparse.Read(want, &read); err != nil || standard(read) != want {
			t.Fatalf("read %sas   %s%v", want, standard(read), err)
		}
	}
}

func TestReadKeepsWhatItCan(t *testing.T) {
	var read outer
	err := sparse.Read(`{"number": "five", "list": 3, "unknown": [1], "text": "kept"}`, &read)
	if err == nil || read.Text != "kept" {
		t.Errorf("read %+v, with the error %v", read, err)
	}
	for _, broken := range []string{"", `{"text": "cut`, strings.Repeat("[", 1<<20)} {
		if sparse.Read(broken, &read) == nil {
			t.Errorf("read %.20q without an error", broken)
		}
	}
}

func TestEmptyGoesByMembers(t *testing.T) {
	if !sparse.Empty(&outer{Inner: Inner{Hidden: true}, List: []*Inner{}}) || sparse.Empty(outer{Inner: Inner{Number: 1}}) {
		t.Error("only a member that holds something should count")
	}
}
