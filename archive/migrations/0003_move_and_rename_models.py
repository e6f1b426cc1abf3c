"""Only the model state changes: pages move to `journal`, and three models are renamed."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("archive", "0002_delete_search_index"), ("journal", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel("PageImage"),
                migrations.DeleteModel("PageVersion"),
                migrations.DeleteModel("Page"),
                migrations.RenameModel("Chosen", "PublishedItem"),
                migrations.AlterModelTable("PublishedItem", "archive_chosen"),
                migrations.RenameModel("Ledger", "CampaignStatistics"),
                migrations.AlterModelTable("CampaignStatistics", "archive_ledger"),
                migrations.RenameModel("Tally", "ResolutionStatistics"),
                migrations.AlterModelTable("ResolutionStatistics", "archive_tally"),
            ]
        )
    ]
