// What goNEAT declares, and its answer to each operation.
package genetics

func hello() object {
	var names []string
	for name := range operations {
		names = append(names, name)
	}
	return object{
		"protocol":    1,
		"name":        "goNEAT",
		"operations":  names,
		"activations": object{"logistic": 4.924273},
		"settings": object{
			"small_genome":       1000000,
			"stay_disabled_rate": 0.75,
			"champion_size":      6,
			"step":               1, // One number is the size of a step and of a new weight.
			"weight_range":       1,
			"replace_rate":       0.125,
		},
		"conventions": object{
			"bias":             "input",
			"cycles":           "allowed",
			"weights_changed":  "some",
			"link_search":      "one_try",
			"enabling":         "first",
			"mutations":        "exclusive",
			"placement":        "nearest",
			"fitness":          "non_negative",
			"champions":        "by_offspring",
			"stagnant":         "penalized",
			"stagnation_slack": 1,
			"best":             "none",
		},
	}
}

var operations = map[string]func(request) object{
	"forward":        forward,
	"distance":       distance,
	"speciate":       speciate,
	"offspring":      offspring,
	"crossover":      crossover,
	"mutate_weights": mutants,
	"add_link":       mutants,
	"add_node":       mutants,
	"enable_link":    mutants,
	"innovation":     mutants,
	"start":          start,
	"run":            run,
}

// activate does as its XOR example does: one step for each layer, and then a flush.
func activate(organism *Organism, row []float64) []float64 {
	phenotype := must(organism.Phenotype())
	check(phenotype.LoadSensors(row))
	must(phenotype.ForwardSteps(must(phenotype.MaxActivationDepth())))
	defer phenotype.Flush()
	return phenotype.ReadOutputs()
}

func readOrganism(g genomeJSON) *Organism { return must(NewOrganism(0, read(g), 1)) }

func forward(r request) object {
	organism := readOrganism(r.Genome)
	var outputs [][]float64
	for _, row := range r.Rows {
		outputs = append(outputs, activate(organism, row))
	}
	return object{"outputs": outputs}
}

func distance(r request) object {
	return object{"distance": spell(read(r.Genomes[0]).compatibility(read(r.Genomes[1]), r.options))}
}

func speciate(r request) object {
	population := newPopulation()
	for _, g := range r.Representatives {
		createFirstSpecies(population, readOrganism(g))
	}
	for _, g := range r.Genomes {
		population.Organisms = append(population.Organisms, readOrganism(g))
	}
	check(population.speciate(r.options.NeatContext(), population.Organisms))
	var numbers []int
	for _, organism := range population.Organisms {
		numbers = append(numbers, organism.Species.Id-1)
	}
	return object{"species": numbers}
}

func offspring(r request) object {
	r.options.DropOffAge = 15 // At 0, a new species would be stagnant.
	population := newPopulation()
	for id, fitnesses := range readFitnesses[[][]float64](r) {
		species := NewSpecies(id)
		for _, fitness := range fitnesses {
			species.addOrganism(&Organism{Fitness: fitness})
		}
		species.adjustFitness(r.options)
		population.Species = append(population.Species, species)
		population.Organisms = append(population.Organisms, species.Organisms...)
	}
	all := population.Species
	population.purgeZeroOffspringSpecies(1) // This also counts the offspring.
	var counts []int
	for _, species := range all {
		counts = append(counts, species.ExpectedOffspring)
	}
	return object{"counts": counts}
}

func crossover(r request) object {
	first, second := read(r.Genomes[0]), read(r.Genomes[1])
	fitnesses := readFitnesses[[]float64](r)
	var children []genomeJSON
	for len(children) < r.Samples {
		children = append(children, write(must(first.mateMultipoint(second, 0, fitnesses[0], fitnesses[1]))))
	}
	return object{"genomes": children}
}

func mutants(r request) object {
	if r.Op != "innovation" {
		r.Mutation = r.Op
		for len(r.Genomes) < r.Samples {
			r.Genomes = append(r.Genomes, r.Genome)
		}
	}
	population := newPopulation()
	population.nextNodeId = int32(theirs(r.NextNode, r.Genomes[0].Inputs))
	population.nextInnovNum = r.NextLink
	var children []genomeJSON
	for _, g := range r.Genomes {
		child := read(g)
		switch r.Mutation {
		case "mutate_weights":
			must(child.mutateLinkWeights(r.options.WeightMutPower, 1, gaussianMutator))
		case "add_link":
			must(child.mutateAddLink(population, 1, r.options))
		case "add_node":
			must(child.mutateAddNode(population, population, r.options))
		case "enable_link":
			must(child.mutateGeneReEnable())
		}
		children = append(children, write(child))
	}
	return object{"genomes": children}
}

// populate starts from a genome like those in its own files: each input to each output.
func populate(r request) *Population {
	g := genomeJSON{Inputs: r.Inputs, Outputs: r.Outputs}
	for target := 0; target < r.Outputs; target++ {
		g.Nodes = append(g.Nodes, nodeJSON{target})
		for source := -1; source >= -r.Inputs; source-- {
			g.Links = append(g.Links, linkJSON{int64(len(g.Links) + 1), source, target, 0, true})
		}
	}
	return must(NewPopulation(read(g), r.options))
}

func members(population *Population) (genomes []genomeJSON) {
	for _, organism := range population.Organisms {
		genomes = append(genomes, write(organism.Genotype))
	}
	return
}

func start(r request) object {
	r.options.CompatThreshold = 3 // It makes species at once, and refuses 0.
	return object{"genomes": members(populate(r))}
}

func run(r request) object {
	population := populate(r)
	var executor SequentialPopulationEpochExecutor
	var generations []object
	for number, fitnesses := range readFitnesses[[][]float64](r) {
		indices := map[*Organism]int{}
		var outputs [][]float64
		for i, organism := range population.Organisms {
			indices[organism] = i
			organism.Fitness = fitnesses[i%len(fitnesses)]
			if r.Row != nil {
				outputs = append(outputs, activate(organism, r.Row))
			}
		}
		species := make([][]int, len(population.Species))
		for i, each := range population.Species {
			for _, organism := range each.Organisms {
				species[i] = append(species[i], indices[organism])
			}
		}
		generations = append(generations, object{"genomes": members(population), "species": species, "outputs": outputs})
		check(executor.NextEpoch(r.options.NeatContext(), number+1, population))
	}
	return object{"generations": generations}
}
