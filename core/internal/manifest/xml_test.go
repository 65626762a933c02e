package manifest

import (
	"encoding/xml"
	"strings"
	"testing"
)

// FuzzXML reads any text without a panic.
func FuzzXML(f *testing.F) {
	for _, document := range documents {
		f.Add(document)
	}
	f.Fuzz(func(_ *testing.T, text string) {
		for _, e := range parseXML(text) {
			e.Attribute("name")
		}
	})
}

var documents = []string{
	`<?xml version="1.0"?><!DOCTYPE project><project xmlns="urn:a"><modules><module> a </module><module>b</module></modules></project>`,
	"<Project Sdk = 'Web'\n\tCondition=\" '$(A)' > '1' \"><Using Include=\"A&amp;B\"/><Using\nInclude='&#65;&#x3b;' /><X>x</X></Project>",
	`<a><!-- it's <b>not</b> here --><m:c m:name="n"><![CDATA[ <d> &amp; ]]></m:c><e>1 &lt; 2<f/>later</e></a>`,
}

func TestXMLAgreesWithEncodingXML(t *testing.T) {
	for _, document := range documents {
		elements, decoder, open := parseXML(document), xml.NewDecoder(strings.NewReader(document)), &Element{}
		texts := map[*Element]string{}
		for token, err := decoder.RawToken(); err == nil; token, err = decoder.RawToken() {
			switch token := token.(type) {
			case xml.StartElement:
				if len(elements) == 0 || elements[0].Name != token.Name.Local || elements[0].Parent.Name != open.Name {
					t.Fatalf("%s: no %s in %s", document, token.Name.Local, open.Name)
				}
				open, elements = elements[0], elements[1:]
				for _, want := range token.Attr {
					if got := open.Attribute(want.Name.Local); got != want.Value {
						t.Errorf("%s is %q, want %q", want.Name.Local, got, want.Value)
					}
				}
			case xml.CharData:
				if texts[open] == "" {
					texts[open] = strings.TrimSpace(string(token))
				}
			case xml.EndElement:
				if open.Text != texts[open] {
					t.Errorf("%s holds %q, want %q", open.Name, open.Text, texts[open])
				}
				open = open.Parent
			}
		}
		if len(elements) > 0 {
			t.Errorf("%s: %s is no element", document, elements[0].Name)
		}
	}
}
