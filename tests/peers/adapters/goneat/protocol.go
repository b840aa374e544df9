// The protocol's messages, and their translation to and from goNEAT's types.
package genetics

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand"
	"os"

	"github.com/yaricom/goNEAT/v4/neat"
	activations "github.com/yaricom/goNEAT/v4/neat/math"
	"github.com/yaricom/goNEAT/v4/neat/network"
)

type object = map[string]any

type nodeJSON struct {
	Id int `json:"id"`
}

type linkJSON struct {
	Innovation int64   `json:"innovation"`
	Source     int     `json:"source"`
	Target     int     `json:"target"`
	Weight     float64 `json:"weight"`
	Enabled    bool    `json:"enabled"`
}

type genomeJSON struct {
	Inputs  int        `json:"inputs"`
	Outputs int        `json:"outputs"`
	Nodes   []nodeJSON `json:"nodes"`
	Links   []linkJSON `json:"links"`
}

type request struct {
	Id, Samples, Inputs, Outputs, Size int
	Op, Mutation                       string
	Seed                               int64
	NextNode                           int   `json:"next_node"`
	NextLink                           int64 `json:"next_link"`
	Genome                             genomeJSON
	Genomes, Representatives           []genomeJSON
	Row                                []float64
	Rows                               [][]float64
	Fitnesses                          json.RawMessage // Its shape depends on the operation.
	Settings                           map[string]float64
	options                            *neat.Options
}

// Serve answers each request on standard input.
func Serve(distanceMethod string) {
	neat.LogLevel = neat.LogLevelError // The other levels print to standard output.
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for requests.More() {
		var r request
		check(requests.Decode(&r))
		r.options = readOptions(r, distanceMethod)
		rand.Seed(r.Seed)
		reply := answer(r)
		reply["id"] = r.Id
		check(replies.Encode(reply))
	}
}

func answer(r request) (reply object) {
	defer func() {
		if problem := recover(); problem == noLinks {
			reply = object{"unsupported": problem}
		} else if problem != nil {
			reply = object{"error": fmt.Sprint(problem)}
		}
	}()
	if r.Op == "hello" {
		return hello()
	}
	return operations[r.Op](r)
}

// readOptions leaves at 0 the rate of each operator that the protocol does not name.
func readOptions(r request, distanceMethod string) *neat.Options {
	s := r.Settings
	return &neat.Options{
		ExcessCoeff:           s["c1"],
		DisjointCoeff:         s["c2"],
		MutdiffCoeff:          s["c3"],
		CompatThreshold:       s["threshold"],
		MutateLinkWeightsProb: s["weight_rate"],
		MutateAddNodeProb:     s["add_node_rate"],
		MutateAddLinkProb:     s["add_link_rate"],
		MutateOnlyProb:        1 - s["crossover_rate"],
		InterspeciesMateRate:  s["interspecies_rate"],
		SurvivalThresh:        s["parent_share"],
		DropOffAge:            int(s["stagnation"]),
		PopSize:               r.Size,
		WeightMutPower:        1,
		MateMultipointProb:    1,
		AgeSignificance:       1,
		NewLinkTries:          50,
		GenCompatMethod:       neat.GenomeCompatibilityMethod(distanceMethod),
		NodeActivators:        []activations.NodeActivationType{activations.SigmoidSteepenedActivation},
	}
}

// goNEAT numbers its nodes from 1: the inputs, the bias, the outputs, and the hidden nodes.
func theirs(id, sensors int) int {
	if id < 0 {
		return -id
	}
	return id + sensors + 1
}

func ours(id, sensors int) int {
	if id <= sensors {
		return -id
	}
	return id - sensors - 1
}

const noLinks = "a genome always has a link"

func read(g genomeJSON) *Genome {
	if len(g.Links) == 0 {
		panic(noLinks)
	}
	trait := neat.NewTrait()
	trait.Id = 1
	genome := NewGenome(0, []*neat.Trait{trait}, nil, nil)
	for id := 1; id <= g.Inputs; id++ {
		genome.addNode(network.NewSensorNode(id, id == g.Inputs))
	}
	for _, node := range g.Nodes {
		kind := network.HiddenNeuron
		if node.Id < g.Outputs {
			kind = network.OutputNeuron
		}
		genome.addNode(network.NewNNode(theirs(node.Id, g.Inputs), kind))
	}
	for _, link := range g.Links {
		source := genome.NodeWithId(theirs(link.Source, g.Inputs))
		target := genome.NodeWithId(theirs(link.Target, g.Inputs))
		gene := NewGeneWithTrait(trait, link.Weight, source, target, false, link.Innovation, link.Weight)
		gene.IsEnabled = link.Enabled
		genome.Genes = append(genome.Genes, gene)
	}
	return genome
}

func write(genome *Genome) genomeJSON {
	g := genomeJSON{Links: []linkJSON{}}
	for _, node := range genome.Nodes {
		if node.IsSensor() {
			g.Inputs++
			continue
		}
		if node.NeuronType == network.OutputNeuron {
			g.Outputs++
		}
		g.Nodes = append(g.Nodes, nodeJSON{ours(node.Id, g.Inputs)})
	}
	for _, gene := range genome.Genes {
		source, target := ours(gene.Link.InNode.Id, g.Inputs), ours(gene.Link.OutNode.Id, g.Inputs)
		g.Links = append(g.Links, linkJSON{gene.InnovationNum, source, target, gene.Link.ConnectionWeight, gene.IsEnabled})
	}
	return g
}

func spell(number float64) any {
	if math.IsNaN(number) {
		return "NaN"
	}
	return number
}

func readFitnesses[Shape any](r request) (fitnesses Shape) {
	check(json.Unmarshal(r.Fitnesses, &fitnesses))
	return
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
