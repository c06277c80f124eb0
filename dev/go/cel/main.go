// Command cel asks cel-go, the reference for what an expression means.
//
//	cel random SEED COUNT   prints seeded cases, each with cel-go's verdict and value
//	cel judge               adds those to the cases on standard input
//	cel time ROUNDS         prints the nanoseconds that each of those cases takes to evaluate
//
// A case is one line of JSON.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
	"time"
)

func main() {
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	lines := json.NewEncoder(out)
	lines.SetEscapeHTML(false)

	switch arguments := os.Args[1:]; {
	case len(arguments) == 3 && arguments[0] == "random":
		g := generator{Rand: rand.New(rand.NewPCG(uint64(must(strconv.Atoi(arguments[1]))), 0))}
		for range must(strconv.Atoi(arguments[2])) {
			check(lines.Encode(judge(g.testCase())))
		}
	case len(arguments) == 1 && arguments[0] == "judge":
		eachCase(func(c testCase) { check(lines.Encode(judge(c))) })
	case len(arguments) == 2 && arguments[0] == "time":
		rounds := must(strconv.Atoi(arguments[1]))
		eachCase(func(c testCase) { fmt.Fprintln(out, nanoseconds(c, rounds)) })
	default:
		log.Fatal("usage: cel random SEED COUNT | cel judge | cel time ROUNDS")
	}
}

func eachCase(use func(testCase)) {
	input := json.NewDecoder(os.Stdin)
	input.UseNumber()
	for input.More() {
		var c testCase
		check(input.Decode(&c))
		use(c)
	}
}

func nanoseconds(c testCase, rounds int) float64 {
	program, record := must(compile(c, true)), c.record()
	start := time.Now()
	for range rounds {
		_, _, err := program.Eval(record)
		check(err)
	}
	return float64(time.Since(start).Nanoseconds()) / float64(rounds)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
