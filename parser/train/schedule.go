package train

// warmUpShare is the part of a phase in which the rate rises from 0.
const warmUpShare = 0.02

// adapts reports whether an epoch, counted from 0, trains a pretrained encoder's adapters.
func (s *settings) adapts(epoch int) bool {
	return s.Pretrained != "" && s.AdapterRank > 0 && epoch >= s.FrozenEpochs
}

// rate warms up, and then falls in a straight line to its final share. It does so
// once in the epochs before the adapters learn, and again in those when they do.
// done is the share of the epoch that is over.
func (s *settings) rate(epoch int, done float64) float32 {
	first, end := 0, s.Epochs
	if s.adapts(epoch) {
		first = s.FrozenEpochs
	} else if s.adapts(s.Epochs - 1) {
		end = s.FrozenEpochs
	}
	progress := (float64(epoch-first) + done) / float64(end-first)
	return s.LearningRate * float32(min(progress/warmUpShare, 1-progress*float64(1-s.FinalRate)))
}

// scores reports whether the development trees are parsed after an epoch. They
// are after the first, so that there is always a model.
func (s *settings) scores(epoch int) bool {
	return epoch == 0 || (s.Epochs-1-epoch)%max(s.ScoreEvery, 1) == 0 || s.adapts(epoch)
}

// sampledWords is how many words an epoch takes of the extra or the partial trees.
func (s *settings) sampledWords(usually, epoch int) int {
	if epoch >= s.Epochs-s.FinalEpochs {
		return 0
	}
	return usually
}
