package calls

import (
	"cmp"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
)

// This file reads the groups that handlers are registered in: a router with a prefix, or a command with subcommands.
// Groups often repeat each other's labels, as "users add" and "posts add" do.

// groupAt returns the variable or function whose method the bracket at open calls, or nil.
func (r *Reader) groupAt(open int) *Symbol {
	first := r.chainStart(open - 1)
	if first != open-3 || r.isMember(first) {
		return nil
	}
	group, _ := r.resolve(first)
	if group == nil || group.Kind != Value && group.Kind != Function {
		return nil
	}
	return group
}

// namedString returns the string that a variable's definition gives to a parameter or key, or "".
func namedString(variable *Symbol, name string) string {
	const firstArguments = 60 // tokens
	tokens := variable.File.Tokens
	for i := variable.Body; i < min(variable.Last, variable.Body+firstArguments); i++ {
		if tokens[i].Is(name) && tokens[i+1].IsMark("=:") && tokens.At(i+2).Kind == scan.Literal {
			return tokens[i+2].Text
		}
	}
	return ""
}

// routePrefix returns the last segment of a router's prefix, as in APIRouter(prefix="/api/users"), or "".
// One that only gives the API's version does not count, since tests often take that from a setting.
func routePrefix(router *Symbol) string {
	if router == nil || router.Kind != Value {
		return ""
	}
	prefix := strings.Trim(cmp.Or(namedString(router, "prefix"), namedString(router, "url_prefix")), "/")
	segment := prefix[strings.LastIndex(prefix, "/")+1:]
	if segment == "api" || strings.TrimRight(segment, "0123456789.") == "v" {
		return ""
	}
	return segment
}

// groupPath returns the path of the group whose method is called at open, as in users := r.Group("/users"), or "".
func (r *Reader) groupPath(open int) string {
	if group := r.earlierInChain(open, "Group"); group > 0 {
		return r.Tokens.At(group + 1).Text
	}
	receiver := r.Tokens.At(open - 3).Text
	for i := open - 4; r.Exact && i >= max(open-maxLookBack, 0); i-- {
		if r.Tokens.Spells(i, receiver, ":", "=") && r.Tokens.Spells(i+4, ".", "Group", "(") {
			return r.Tokens.At(i + 7).Text
		}
	}
	return ""
}

// subcommandName returns the word that selects a group of commands, or "" if the group may be the program itself.
func subcommandName(group *Symbol) string {
	switch {
	case group == nil || group.Kind != Value && group.Kind != Function:
		return ""
	case group.Kind == Value: // users_app = Typer(name="users")
		if name := namedString(group, "name"); name != group.Name && strings.Contains(group.Name, name+"_") {
			return name
		}
		return ""
	}
	tokens, first := group.File.Tokens, group.First // @cli.group(), and not @click.group()
	if !tokens.At(first).Is("@") || !tokens.Spells(first+2, ".", "group", "(") || group.File.Find(tokens[first+1].Text) == External {
		return ""
	}
	for i := first + 5; i < tokens.Closer(first+4); i++ {
		if tokens[i].Kind == scan.Literal && (i == first+5 || tokens.At(i-2).Is("name")) {
			return tokens[i].Text
		}
	}
	return strings.TrimSuffix(strings.TrimSuffix(group.Name, "_group"), "_grp")
}

// parentOf returns the group that a group of commands is added to, by its decorator or soon after its definition, or nil.
func parentOf(group *Symbol) *Symbol {
	tokens := group.File.Tokens
	if group.Kind == Function {
		return group.File.Find(tokens.At(group.First + 1).Text)
	}
	for i := group.Last; i < min(group.Last+maxLookBack, len(tokens)); i++ {
		if tokens.Spells(i+1, ".", "add_typer", "(", group.Name) {
			return group.File.Find(tokens[i].Text)
		}
	}
	return nil
}

// maxGroups bounds the groups within each other.
const maxGroups = 4

// withinGroup returns a symbol that leads to a command once a test names its groups, or calls one of them directly.
func (r *Reader) withinGroup(group, command *Symbol) *Symbol {
	var direct []link
	for range maxGroups {
		words := firstWord(subcommandName(group))
		if len(words) == 0 || r.started {
			break
		}
		direct = append(direct, link{to: command, needs: r.word(passedName, group.Name)})
		command, group = gate(r.word(argument, words[0]), command), parentOf(group)
	}
	command.links = append(command.links, direct...)
	return command
}
