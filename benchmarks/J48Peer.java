import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import weka.classifiers.trees.J48;
import weka.core.Attribute;
import weka.core.FastVector;
import weka.core.Instance;
import weka.core.Instances;

/** For each input line "train test": fits J48, and prints the fit's seconds and then each test score. */
public class J48Peer {
    /** A file of doubles: the number of metrics, then per row its metrics, label and weight. */
    static Instances read(String path) throws Exception {
        DoubleBuffer numbers = ByteBuffer.wrap(Files.readAllBytes(Path.of(path))).asDoubleBuffer();
        int metrics = (int) numbers.get();
        FastVector attributes = new FastVector(), classes = new FastVector();
        for (int i = 0; i < metrics; i++) attributes.addElement(new Attribute("x" + i));
        classes.addElement("clean");
        classes.addElement("defective");
        attributes.addElement(new Attribute("label", classes));
        Instances data = new Instances("data", attributes, numbers.remaining() / (metrics + 2));
        data.setClassIndex(metrics);
        while (numbers.hasRemaining()) {
            double[] row = new double[metrics + 1];
            numbers.get(row);
            data.add(new Instance(numbers.get(), row));
        }
        return data;
    }

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            Instances train = read(line.split("\t")[0]), test = read(line.split("\t")[1]);
            J48 tree = new J48();
            long started = System.nanoTime();
            tree.buildClassifier(train);
            StringBuilder answer = new StringBuilder().append((System.nanoTime() - started) / 1e9);
            for (int i = 0; i < test.numInstances(); i++)
                answer.append(' ').append(tree.distributionForInstance(test.instance(i))[1]);
            System.out.println(answer);
        }
    }
}
