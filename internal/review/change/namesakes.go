package change

import "github.com/septet/septet/internal/review/fact"

// linkNamesakes finds tools of one name that several files give to one server. The first is told of the others,
// and changed files come first.
func linkNamesakes(side []*version) {
	type identity struct{ server, name string }
	all := map[identity][]*fact.Tool{}
	for _, v := range side {
		for _, t := range fact.Only[*fact.Tool](v.Facts) {
			if t.Server != "" {
				all[identity{t.Server, t.Name}] = append(all[identity{t.Server, t.Name}], t)
			}
		}
	}
	for _, v := range side {
		for i, f := range v.Facts {
			t, isTool := f.(*fact.Tool)
			if !isTool {
				continue
			}
			namesakes := all[identity{t.Server, t.Name}]
			if len(namesakes) < 2 || namesakes[0] != t {
				continue
			}
			linked := *t // the other side may share it
			for _, other := range namesakes {
				if other.File != t.File {
					linked.Namesakes = append(linked.Namesakes, fact.MemberOf(other))
				}
			}
			v.Facts[i] = &linked
		}
	}
}
